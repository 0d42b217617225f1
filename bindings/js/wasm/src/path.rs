//! Making and reading paths.

use tweenswarm::{Buffer, Path, PathBuilder, Spatial, Vec2, Vec3};

use crate::column::Column;
use crate::host::{Host, Outcome, call};
use crate::memory::growing_call;

const POLYLINE: u32 = 0;
const CATMULL_ROM: u32 = 1;
const SVG: u32 = 3;

fn through<V: Spatial>(curve: u32, points: &Column) -> Outcome<PathBuilder<V>> {
    let points = points.points::<V>()?;
    Ok(match curve {
        POLYLINE => Path::polyline(&points),
        CATMULL_ROM => Path::catmull_rom(&points),
        _ => Path::bezier(&points),
    })
}

#[unsafe(no_mangle)]
extern "C" fn path_new(curve: u32, dimensions: u32, closed: u32) -> f64 {
    fn build<V: Spatial>(
        host: &mut Host,
        mut builder: PathBuilder<V>,
        closed: bool,
        [tolerance, marks]: [Column; 2],
    ) -> Outcome {
        if closed {
            builder = builder.closed();
        }
        if let Some(tolerance) = tolerance.narrow(0) {
            builder = builder.tolerance(tolerance);
        }
        let mut path = builder.build()?;
        if !marks.0.is_empty() {
            path = path.with_marks(&marks.points()?)?;
        }
        host.replies[0].fill([path.length()].into_iter())?;
        Ok(host.objects.add(path))
    }

    growing_call(|host| {
        let ([data, options @ ..], closed) = (host.columns::<3>(), closed != 0);
        match (curve, dimensions) {
            (SVG, _) => build(host, Path::svg(&data.text()), closed, options),
            (_, 2) => build(host, through::<Vec2>(curve, &data)?, closed, options),
            _ => build(host, through::<Vec3>(curve, &data)?, closed, options),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn path_positions(id: usize, dimensions: u32) -> f64 {
    fn write<V: Spatial>(host: &mut Host, id: usize) -> Outcome {
        let [distances] = host.columns();
        let (path, distances) = (host.objects.get::<Path<V>>(id)?, distances.points()?);
        let bytes = host.replies[0].bytes(distances.len().saturating_mul(size_of::<V>()))?;
        path.sample(&distances).positions(Buffer::strided(bytes, 0, size_of::<V>())).write()?;
        Ok(0.0)
    }

    call(|host| if dimensions == 2 { write::<Vec2>(host, id) } else { write::<Vec3>(host, id) })
}
