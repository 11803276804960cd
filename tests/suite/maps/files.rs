//! Small map files, and a game that shows one.

use greenroom::{TileMap, prelude::*};

use crate::support::{Blank, InScene, game};

pub(super) const COLORS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];

/// Tiles 1 to 4, of 16 pixels. Tile 2 is a slope that rises to the right.
pub(super) const TILESET: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="4" columns="4">
  <image source="tiles.png" width="64" height="16"/>
  <tile id="1"><objectgroup><object x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
  <tile id="2" class="water"><properties><property name="depth" type="int" value="3"/></properties></tile>
</tileset>"#;

pub(super) fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let (mut file, pixel) = (Vec::new(), &pixel);
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let pixels =
        Vec::from_iter((0..height).flat_map(|y| (0..width).flat_map(move |x| pixel(x, y))));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

/// The four colours. The last tile has a black mark along the left half of its top.
pub(super) fn tiles_png() -> Vec<u8> {
    png(
        64,
        16,
        |x, y| if (48..56).contains(&x) && y < 4 { [0; 3] } else { COLORS[x as usize / 16] },
    )
}

pub(super) fn tmx((width, height): (usize, usize), contents: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">{TILESET}{contents}</map>"#
    )
}

/// A layer with a digit for each cell. `attributes` come after its name.
pub(super) fn layer(name: &str, attributes: &str, rows: &[&str]) -> String {
    let cells = Vec::from_iter(rows.concat().chars().map(String::from)).join(",");
    let (width, height) = (rows[0].len(), rows.len());
    format!(
        r#"<layer name="{name}" width="{width}" height="{height}" {attributes}><data encoding="csv">{cells}</data></layer>"#
    )
}

pub(super) fn game_with(files: &[(&str, &str)]) -> Game {
    let game = game()
        .scene::<Blank>()
        .patience(60.0)
        .backdrop(Color::BLACK)
        .filter(Filter::Nearest)
        .embed("tiles.png", tiles_png().leak());
    files.iter().fold(game, |game, (path, text)| game.embed(path, text.as_bytes().to_vec().leak()))
}

/// Spawns the first of the files in a `Blank` scene, and waits for it.
pub(super) async fn open(
    files: &[(&str, &str)],
    set_up: impl FnOnce(TileMap) -> TileMap + Send + 'static,
) -> Result<(Headless, Entity), Error> {
    let (mut game, path) = (game_with(files).headless(Blank).await?, files[0].0.to_owned());
    let map = game.cx(move |cx| {
        let file = cx.assets.map(&path);
        cx.world.spawn((set_up(TileMap::new(file)),))
    });
    let map = map.await?;
    game.step(1).await?;
    Ok((game, map))
}

pub(super) async fn with_map<R: Send + 'static>(
    game: &mut Headless,
    f: impl FnOnce(&mut TileMap) -> R + Send + 'static,
) -> Result<R, Error> {
    game.cx(|cx| f(cx.world.get_mut(cx.world.single::<TileMap>().unwrap()).unwrap())).await
}

/// Each drawn image from back to front: the x of its source, and its top left corner on the screen.
pub(super) fn drawn_tiles(game: &Headless) -> Vec<[f32; 3]> {
    let tile = |it: greenroom::Drawn| {
        Some([it.source?.min.x, it.bounds.min.x.round(), it.bounds.min.y.round()])
    };
    game.drawn().into_iter().filter_map(tile).collect()
}
