//! Opens a window, takes a screenshot, and checks that each swarm's members are drawn where its pool says.
//!
//! A 2D camera has the left half of the window and a 3D camera the right. The clock is fixed, and is stopped
//! between two steps.

use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::camera::Viewport;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowResolution;
use bevy_tweenswarm::Member;
use bevy_tweenswarm::prelude::*;

const HALF: u32 = 400;

/// Frames are 0.1 s and steps are 0.25 s. So at 1.1 s a pool is at 1.0, and is drawn as it was at 0.85.
const LAST_FRAME: Duration = Duration::from_millis(1100);
const LAG: f64 = 0.15;

/// No member's picture reaches further from its place than this many pixels.
const REACH: f32 = 14.0;

/// A payload whose look is not at its start.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Round([u32; 3], Look);

impl Payload for Round {
    const LOOK_OFFSET: usize = std::mem::offset_of!(Round, 1);
}

/// On the swarms that should be seen.
#[derive(Component)]
struct Shown;

/// What the screenshot should show: places with their colours, and the middle of each picture.
#[derive(Resource, Default)]
struct Expected {
    pixels: Vec<(Vec2, [u8; 4])>,
    middles: Vec<Vec2>,
}

fn main() -> AppExit {
    let resolution = WindowResolution::new(2 * HALF, HALF).with_scale_factor_override(1.0);
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(Window { resolution, ..default() }), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(ImagePlugin::default_nearest());
    App::new()
        .add_plugins((TweenswarmPlugin::default().clock(Clock::Fixed), plugins))
        .set_error_handler(bevy::ecs::error::panic)
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(Time::<Fixed>::from_seconds(0.25))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Expected>()
        .add_systems(Startup, spawn)
        .add_systems(Last, direct)
        .run()
}

fn color(index: u8) -> [u8; 4] {
    [60 + 16 * index, 255 - 16 * index, 100, 255]
}

fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) -> Result {
    let half = |order: isize| {
        let viewport = Viewport {
            physical_position: uvec2(order as u32 * HALF, 0),
            physical_size: UVec2::splat(HALF),
            ..default()
        };
        (
            Camera { order, viewport: Some(viewport), ..default() },
            Tonemapping::None,
            DebandDither::Disabled,
        )
    };
    let in_3d = RenderLayers::layer(1);
    commands.spawn((Camera2d, half(0)));
    commands.spawn((
        Camera3d::default(),
        half(1),
        in_3d.clone(),
        Transform::from_xyz(3.0, 4.0, 10.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));

    // It is twice as wide as high, and only its top right quarter is opaque.
    let size = Extent3d { width: 4, height: 2, depth_or_array_layers: 1 };
    let texels = [0, 0, 255, 255, 0, 0, 0, 0].map(|alpha| [255, 255, 255, alpha]).concat();
    let flag = images.add(Image::new(
        size,
        TextureDimension::D2,
        texels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    ));

    let (mut discs, mut flags) = (ShotSwarm2d::new(), ShotSwarm2d::<Round>::default());
    let (mut balls, mut flags_3d) = (TweenSwarm3d::new(), ShotSwarm3d::<Round>::default());
    for index in 0..12 {
        let (way, color) = (Vec2::from_angle(0.5 * f32::from(index)), color(index));
        // Their delays have the instance buffer grow while it is in use.
        let shot = Shot::new().from(way * 40.0).velocity(way * 30.0).delay(0.05 * f32::from(index));
        discs.spawn_with(shot, Look { size: 8.0, color })?;
        flags.spawn_with(
            Shot::new().velocity(way * 200.0),
            Round([9; 3], Look { size: 12.0, color }),
        )?;
        balls.spawn_with(
            Tween::line(Vec3::ZERO, (way * 4.0).extend(way.x)).duration(2.0),
            Look { size: 0.3, color },
        )?;
        let shot = Shot::new().velocity((way * 3.7).extend(-way.y));
        flags_3d.spawn_with(shot, Round([9; 3], Look { size: 0.26, color }))?;
    }
    discs.spawn_with(Shot::new().delay(9.0), Look { size: 50.0, color: [255; 4] })?;

    let place = Transform::from_xyz(10.0, -5.0, 0.0)
        .with_rotation(Quat::from_rotation_z(1.0))
        .with_scale(Vec3::splat(1.5));
    commands.spawn((Shown, discs, SwarmSprite::default(), place));
    commands.spawn((Shown, flags, SwarmSprite::from_image(flag.clone()).facing()));
    commands.spawn((Shown, balls, SwarmSprite::default().additive(), in_3d.clone()));
    commands.spawn((Shown, flags_3d, SwarmSprite::from_image(flag).facing(), in_3d));

    // None of these should be seen: one is hidden, one is behind a black sprite, and one has no image yet.
    let blot = || -> Result<_> {
        let mut swarm = ShotSwarm2d::new();
        swarm.spawn_with(Shot::new(), Look { size: 20.0, color: [255; 4] })?;
        Ok(swarm)
    };
    commands.spawn((
        blot()?,
        SwarmSprite::default(),
        Visibility::Hidden,
        Transform::from_xyz(0.0, 0.0, 9.0),
    ));
    commands.spawn((blot()?, SwarmSprite::default(), Transform::from_xyz(0.0, 0.0, 1.0)));
    commands.spawn((
        Sprite::from_color(Color::BLACK, Vec2::splat(30.0)),
        Transform::from_xyz(0.0, 0.0, 2.0),
    ));
    commands.spawn((
        blot()?,
        SwarmSprite::from_image(images.reserve_handle()),
        Transform::from_xyz(0.0, 0.0, 9.0),
    ));
    Ok(())
}

/// Stops the clock, gives the renderer time to catch up, and asks for the screenshot.
fn direct(mut commands: Commands, mut time: ResMut<Time<Virtual>>, mut frame: Local<u32>) {
    *frame += 1;
    assert!(*frame < 500, "no screenshot came");
    if time.elapsed() == LAST_FRAME {
        time.pause();
    }
    if *frame == 30 {
        use bevy_tweenswarm::tweenswarm::{Vec2, Vec3};
        commands.run_system_cached(expect::<Shot<Vec2>, Look, Camera2d>);
        commands.run_system_cached(expect::<Shot<Vec2>, Round, Camera2d>);
        commands.run_system_cached(expect::<Tween<Vec3>, Look, Camera3d>);
        commands.run_system_cached(expect::<Shot<Vec3>, Round, Camera3d>);
        commands.spawn(Screenshot::primary_window()).observe(check);
    }
}

fn expect<M: Member, P: Payload, C: Component>(
    swarm: Single<(&Swarm<M, P>, &SwarmSprite, &GlobalTransform), With<Shown>>,
    camera: Single<(&Camera, &GlobalTransform), With<C>>,
    mut expected: ResMut<Expected>,
) -> Result {
    let ((swarm, sprite, place), (camera, eye)) = (*swarm, *camera);
    let on_screen = |ago: f64| -> Result<Vec<Vec2>> {
        let mut values = Vec::<M::Value>::new();
        swarm.sample().at(-ago).only_started().values(&mut values).write()?;
        let point = |value: &M::Value| {
            let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(value));
            place.transform_point(vec3(
                numbers[0],
                numbers[1],
                numbers.get(2).copied().unwrap_or(0.0),
            ))
        };
        values.iter().map(|value| Ok(camera.world_to_viewport(eye, point(value))?)).collect()
    };
    let mut payloads = Vec::<P>::new();
    swarm.sample().at(-LAG).only_started().payloads(&mut payloads).write()?;

    for ((at, earlier), payload) in
        on_screen(LAG)?.into_iter().zip(on_screen(LAG + 0.01)?).zip(payloads)
    {
        let Look { color, .. } = bytemuck::pod_read_unaligned(
            &bytemuck::bytes_of(&payload)[P::LOOK_OFFSET..][..size_of::<Look>()],
        );
        let black = [0, 0, 0, 255];
        expected.middles.push(at);
        if sprite.facing {
            // The screen's y points down, so the picture's up is a quarter turn the other way.
            let ahead = (at - earlier).normalize();
            let (ahead, up) = (ahead * 7.0, -ahead.perp() * 2.5);
            expected.pixels.extend([
                (at + ahead + up, color),
                (at + ahead - up, black),
                (at - ahead + up, black),
            ]);
        } else {
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                expected.pixels.extend([(at + way * 4.0, color), (at + way * 9.5, black)]);
            }
        }
    }
    Ok(())
}

fn check(
    screenshot: On<ScreenshotCaptured>,
    expected: Res<Expected>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let image = screenshot.image.clone().try_into_dynamic()?.to_rgb8();
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/window.png");
    image.save(path)?;

    assert_eq!(expected.middles.len(), 48);
    for &(at, color) in &expected.pixels {
        let found = image.get_pixel(at.x as u32, at.y as u32).0;
        let is_right = found.iter().zip(color).all(|(found, wanted)| found.abs_diff(wanted) <= 2);
        assert!(is_right, "{path} has {found:?} at {at}, and should have {color:?}");
    }
    for (x, y, _) in image.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]) {
        let at = uvec2(x, y).as_vec2() + 0.5;
        assert!(
            expected.middles.iter().any(|middle| middle.distance(at) <= REACH + 1.0),
            "{path} has something at {at}, where no member is"
        );
    }
    println!("All {} members are drawn where their pools say.", expected.middles.len());
    exit.write(AppExit::Success);
    Ok(())
}
