//! A canvas that adds up light, saved as a PNG or as the frames of a GIF.

#![allow(dead_code, reason = "each example uses a part of this")]

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::process::ExitCode;

use noto_sans_mono_bitmap::RasterHeight;
use noto_sans_mono_bitmap::{FontWeight, get_raster};
use tweenswarm::{Vec2, Vec3};

pub type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// The height of a line of text.
pub type Size = RasterHeight;

pub struct Canvas {
    width: usize,
    height: usize,
    light: Vec<Vec3>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, light: vec![Vec3::ZERO; width * height] }
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// Shares `light` among the four pixels around `at`.
    pub fn spark(&mut self, at: Vec2, light: Vec3) {
        if at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size() - 1.0).all() {
            let (first, Vec2 { x, y }) = (at.y as usize * self.width + at.x as usize, at.fract());
            let shares = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
            for (offset, share) in [0, 1, self.width, self.width + 1].into_iter().zip(shares) {
                self.light[first + offset] += light * share;
            }
        }
    }

    /// A stroke a pixel wide.
    pub fn line(&mut self, from: Vec2, to: Vec2, light: Vec3) {
        let steps = (from.distance(to) * 2.0).ceil().max(1.0);
        (0..steps as u32)
            .for_each(|step| self.spark(from.lerp(to, step as f32 / steps), light / 2.0));
    }

    pub fn circle(&mut self, centre: Vec2, radius: f32, light: Vec3) {
        let on = |step: u8| {
            centre + Vec2::from_angle(f32::from(step) / 64.0 * std::f32::consts::TAU) * radius
        };
        (0..64).for_each(|step| self.line(on(step), on(step + 1), light));
    }

    /// A chevron that points along the unit vector `direction`.
    pub fn arrow(&mut self, at: Vec2, direction: Vec2, size: f32, light: Vec3) {
        for side in [-0.6, 0.0, 0.6] {
            self.line(
                at + direction * size,
                at + (direction.perp() * side - direction) * size,
                light,
            );
        }
    }

    /// `at` is its top left corner.
    pub fn text(&mut self, mut at: Vec2, text: &str, size: Size, light: Vec3) {
        for glyph in text.chars().filter_map(|c| get_raster(c, FontWeight::Regular, size)) {
            for (y, row) in glyph.rows().enumerate() {
                for (x, &ink) in row.iter().enumerate() {
                    self.spark(
                        at + Vec2::new(x as f32, y as f32),
                        light * (f32::from(ink) / 255.0).powi(2),
                    );
                }
            }
            at.x += glyph.width() as f32;
        }
    }

    /// Bright places fade to white and do not clip.
    fn rgb(&self) -> Vec<u8> {
        const NIGHT: Vec3 = Vec3::new(0.0012, 0.0016, 0.005);
        let pixels = self.light.iter().flat_map(|&light| (light + NIGHT).to_array());
        pixels
            .map(|light| ((light / (1.0 + light)).powf(1.0 / 2.2) * 255.0).round() as u8)
            .collect()
    }

    pub fn save_png(&self, path: &Path) -> Outcome {
        let mut encoder = png::Encoder::new(create(path)?, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgb())?;
        Ok(writer.finish()?)
    }
}

/// A looping GIF at about 30 frames a second.
pub struct Animation(gif::Encoder<BufWriter<File>>);

impl Animation {
    pub fn create(path: &Path, width: usize, height: usize) -> Outcome<Self> {
        let mut encoder = gif::Encoder::new(create(path)?, width as u16, height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self(encoder))
    }

    pub fn add(&mut self, canvas: &Canvas) -> Outcome {
        let frame = gif::Frame::from_rgb_speed(
            canvas.width as u16,
            canvas.height as u16,
            &canvas.rgb(),
            20,
        );
        Ok(self.0.write_frame(&gif::Frame { delay: 3, ..frame })?)
    }
}

/// Prints an error for a person, as `main` returning it would not.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn create(path: &Path) -> Outcome<BufWriter<File>> {
    let file =
        File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(BufWriter::new(file))
}
