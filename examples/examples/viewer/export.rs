//! Writes what the viewer shows as a PNG file, at its own size and with no window.

use std::{error::Error, fs::File, io::BufReader, path::Path};

use greenroom::prelude::*;

use super::scene::Viewer;

/// A map is drawn in squares of this many pixels, since a GPU's textures are limited.
const SQUARE: u32 = 2048;
const MOST_PIXELS: u64 = 1 << 28;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub(super) async fn write_png(
    game: impl Fn() -> Game,
    mut viewer: Viewer,
    out: &Path,
) -> Outcome<()> {
    viewer.backdrop = Some(Color::BLACK);
    let (mut first, loaded) = open(game(), viewer.clone()).await?;
    loaded.rows.iter().for_each(|(label, _)| println!("{label}"));
    let bounds = loaded.bounds.ok_or("the file did not load")?;
    let [width, height] = bounds.size().round().as_uvec2().to_array();
    if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(format!("the picture would be {width} × {height} pixels, of at most {MOST_PIXELS} in all. Give a --level.").into());
    }
    let pixels = match (loaded.texture, viewer.frame.unwrap_or(0)) {
        (Some(texture), frame) => {
            let pixels = first.with(move |_: &mut Viewer, cx| cx.assets.pixels(&texture, frame));
            pixels.await?.ok_or(format!("it has no frame {frame}. Frames count from 0."))?
        }
        (None, _) => {
            let sized = game().size(width.min(SQUARE), height.min(SQUARE));
            draw_map(open(sized, viewer).await?.0, bounds.min, [width, height]).await?
        }
    };
    let file =
        File::create(out).map_err(|error| format!("cannot write {}: {error}", out.display()))?;
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}

/// Runs the viewer until its file has loaded, and holds it at time 0.
async fn open(game: Game, viewer: Viewer) -> Outcome<(Headless, Viewer)> {
    let mut game = game.collect_faults().headless(viewer).await?;
    game.step_by(0.0).await?;
    game.step_by(0.0).await?;
    if let Some(fault) =
        game.take_faults().into_iter().find(|it| !it.message.contains("physics leaves it out"))
    {
        return Err(fault.message.into());
    }
    let viewer = game.with(|viewer: &mut Viewer, _| viewer.clone()).await?;
    Ok((game, viewer))
}

/// A screenshot has no alpha, so each square is drawn on black and on white, and the two are compared.
async fn draw_map(mut game: Headless, origin: Vec2, [width, height]: [u32; 2]) -> Outcome<Vec<u8>> {
    let (mut pixels, square) =
        (vec![0; width as usize * height as usize * 4], [width.min(SQUARE), height.min(SQUARE)]);
    let steps = |length| (0..length).step_by(SQUARE as usize);
    for (left, top) in steps(height).flat_map(|top| steps(width).map(move |left| (left, top))) {
        let center =
            origin + vec2(left as f32, top as f32) + vec2(square[0] as f32, square[1] as f32) / 2.0;
        let on_black = screenshot(&mut game, center, Color::BLACK).await?;
        let on_white = screenshot(&mut game, center, Color::WHITE).await?;
        for (nth, (dark, light)) in (0..).zip(on_black.iter().zip(&on_white)) {
            let (x, y) = (left + nth % square[0], top + nth / square[0]);
            let alpha = u8::MAX - light[1].saturating_sub(dark[1]);
            if x < width && y < height && alpha > 0 {
                let straight =
                    |it: u8| (u32::from(it) * 255 + u32::from(alpha) / 2) / u32::from(alpha);
                let [r, g, b] = dark.map(|it| u8::try_from(straight(it)).unwrap_or(u8::MAX));
                pixels[(y * width + x) as usize * 4..][..4].copy_from_slice(&[r, g, b, alpha]);
            }
        }
    }
    Ok(pixels)
}

async fn screenshot(game: &mut Headless, center: Vec2, backdrop: Color) -> Outcome<Vec<[u8; 3]>> {
    let aim = move |viewer: &mut Viewer, cx: &mut Cx| {
        viewer.backdrop = Some(backdrop);
        cx.camera.set_position(center);
    };
    game.with(aim).await?;
    game.step_by(0.0).await?;
    let file = tempfile::Builder::new().suffix(".png").tempfile()?;
    game.screenshot(file.path()).await?;
    let mut reader = png::Decoder::new(BufReader::new(File::open(file.path())?)).read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("the screenshot is too large")?];
    let samples = reader.next_frame(&mut bytes)?.color_type.samples();
    Ok(bytes.chunks(samples).map(|it| [it[0], it[1], it[2]]).collect())
}
