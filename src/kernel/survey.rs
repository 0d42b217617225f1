//! Where a few rows can touch anything during a step, so that the targets elsewhere can be left out of it.

use glam::Vec3A;

use super::finder::{aabb_of, birth};
use super::reach;
use super::scratch::{Scratch, Task, perform};
use super::source::Source;
use super::step_times::StepTimes;
use super::sweep::Chosen;
use super::tile::{Reach, Span, with_const};
use super::trace::Tracer;
use super::traceable::Subject;
use crate::Handle;
use crate::hit::{Aabb, Hitbox};
use crate::lanes::{BLOCK, Engine, Lanes, ones};
use crate::limits::MAX_COORDINATE;

/// The first four are as for an [`Arena`](super::Arena).
pub(crate) struct Survey<'a> {
    pub step: StepTimes,
    pub hitbox: Hitbox,
    pub tolerance: f32,
    pub births: &'a [(Handle, f64)],
    /// It gets at most one for each row, and must have room for them.
    pub aabbs: &'a mut Vec<Aabb>,
    pub tracer: &'a mut Tracer,
}

/// Adds a box round all that each of some rows of one group can touch.
pub(crate) fn survey(
    engine: Engine,
    source: Source<'_>,
    rows: Chosen<'_>,
    survey: &mut Survey<'_>,
) {
    perform(engine, Surveying { source, rows, survey });
}

struct Surveying<'a, 'b> {
    source: Source<'a>,
    rows: Chosen<'a>,
    survey: &'a mut Survey<'b>,
}

impl Task for Surveying<'_, '_> {
    fn run<L: Lanes, const N: usize>(
        self,
        l: L,
        Scratch { tile, pose, reaches, .. }: &mut Scratch<N>,
    ) {
        let Self { source, rows, survey } = self;
        for (strip, lanes) in rows {
            for span in Span::cut::<N>(source, strip) {
                with_const!(D = span.dims(), [2; 3], {
                    reach::find::<L, N, D>(l, span, survey.step, (tile, pose), reaches);
                    survey.add::<D>(span, &span.in_use([lanes; N]), reaches);
                });
            }
        }
    }
}

impl Survey<'_> {
    #[inline(never)]
    fn add<const D: usize>(&mut self, span: Span<'_>, chosen: &[u16], reaches: &[Reach]) {
        for (block, (reach, &lanes)) in reaches[..span.count].iter().zip(chosen).enumerate() {
            for lane in ones(lanes.into()) {
                let (row, size) = ((span.first + block) * BLOCK + lane, reach.size::<D>(lane));
                let radius = span.source.rows.hitbox(row).unwrap_or(self.hitbox).radius;
                let aabb = if size <= MAX_COORDINATE {
                    Some(aabb_of::<D>(reach, lane).widened(Vec3A::splat(size * 0.001)))
                } else {
                    self.traced::<D>(span.source, row, reach)
                };
                self.aabbs.extend(aabb.map(|aabb| aabb.padded(radius * 1.001)));
            }
        }
    }

    /// For a row that lanes can put no bound on: the box round the chords that a sweep will test, if it has any.
    #[inline(never)]
    fn traced<const D: usize>(
        &mut self,
        source: Source<'_>,
        row: usize,
        reach: &Reach,
    ) -> Option<Aabb> {
        let window = [birth(self.births, source, row, self.step), self.step.now];
        let subject = Subject { source, row, window, reach: Some(reach) };
        self.tracer.chords.clear();
        self.tracer.trace::<D>(subject, self.step, self.tolerance);
        let ends = self.tracer.chords.iter().map(|chord| chord.points.map(|at| at.as_vec3()));
        ends.map(|[from, to]| Aabb::between(from, to)).reduce(Aabb::joined)
    }
}
