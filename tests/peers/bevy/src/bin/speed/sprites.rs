//! Times moving sprites, from the start of a frame until its GPU commands are submitted. The wait
//! for the GPU is not counted.

use bevy::{
    asset::RenderAssetUsages,
    camera::{RenderTarget, ScalingMode},
    log::LogPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{Extent3d, PollType, TextureDimension, TextureFormat},
        renderer::RenderDevice,
    },
    sprite_render::ExtractedSprites,
    window::ExitCondition,
    winit::WinitPlugin,
};

use crate::{
    Velocity,
    layout::{self, sprites::*},
    method,
};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub(crate) fn run(count: usize) -> f64 {
    let no_window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins
        .set(no_window)
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        // Pipelining draws one frame during the next, which hides that time but does not save it.
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    crate::ready(app.add_plugins(plugins).add_systems(Update, crate::drift));
    fill(app.world_mut(), count);

    let mut frame = || {
        let seconds = method::seconds(|| app.update());
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
        seconds
    };
    (0..3).for_each(|_| _ = frame());
    let seconds = method::median_of(frame);
    let drawn = app.sub_app(RenderApp).world().resource::<ExtractedSprites>().sprites.len();
    assert!(drawn > count * 99 / 100, "only {drawn} sprites reached the renderer");
    seconds
}

fn fill(world: &mut World, count: usize) {
    let mut images = world.resource_mut::<Assets<Image>>();
    let target = RenderTarget::from(images.add(Image::new_target_texture(96, 54, FORMAT, None)));
    // The textures are stacked in one atlas. Otherwise each change of texture would be a draw call.
    let (side, height) = (u32::from(SIDE), u32::from(SIDE) * TEXTURES as u32);
    let size = Extent3d { width: side, height, ..default() };
    let pixels = (0..TEXTURES).flat_map(|index| rgba(index).repeat(usize::from(SIDE * SIDE)));
    let usage = RenderAssetUsages::default();
    let atlas = images.add(Image::new(size, TextureDimension::D2, pixels.collect(), FORMAT, usage));

    let scaling_mode = ScalingMode::Fixed { width: 960.0, height: 540.0 };
    let view = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    let centre = Transform::from_xyz(480.0, 270.0, 0.0);
    world.spawn((Camera2d, Msaa::Off, target, Projection::Orthographic(view), centre));
    world.spawn_batch((0..count).map(|index| {
        let (([x, y], velocity), (texture, z)) = (layout::drifter(index), look(index));
        let (side, top) = (f32::from(SIDE), f32::from(SIDE) * texture as f32);
        let rect = Some(Rect::new(0.0, top, side, top + side));
        let sprite = Sprite { rect, ..Sprite::from_image(atlas.clone()) };
        (sprite, Transform::from_xyz(x, y, z), Velocity(velocity.into()))
    }));
}
