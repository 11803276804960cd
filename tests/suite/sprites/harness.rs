//! The harness of the sprite tests: small textures, a game that has them, and shortcuts to drive
//! it.

use greenroom::{Bundle, Drawn, prelude::*};

use crate::support::{Blank, InScene, Log, Outcome, game};

pub(super) const RED: [u8; 3] = [255, 0, 0];
pub(super) const LIME: [u8; 3] = [0, 255, 0];
pub(super) const BLUE: [u8; 3] = [0, 0, 255];
pub(super) const MAGENTA: [u8; 3] = [255, 0, 255];
pub(super) const GREY: [u8; 3] = [128; 3];
pub(super) const WHITE: [u8; 3] = [255; 3];

/// Returns a PNG of single-colour cells, each of 8 by 8 pixels.
fn sheet(columns: u8, cells: &[[u8; 3]]) -> &'static [u8] {
    let (columns, mut file) = (usize::from(columns), Vec::new());
    let (width, height) = (columns * 8, cells.len() / columns * 8);
    let pixel = |at: usize| cells[at / width / 8 * columns + at % width / 8];
    let pixels: Vec<u8> = (0..width * height).flat_map(pixel).collect();
    let mut png =
        png::Encoder::new(&mut file, width.try_into().unwrap(), height.try_into().unwrap());
    png.set_color(png::ColorType::Rgb);
    png.write_header().unwrap().write_image_data(&pixels).unwrap();
    file.leak()
}

/// Returns a game of 200 by 100 pixels with three preloaded textures. "sheet.png" has 3 by 2 cells.
pub(super) fn game_with_textures() -> Game {
    let mut framed = [MAGENTA; 9];
    framed[4] = LIME;
    let files = [
        ("sheet.png", sheet(3, &[RED, LIME, BLUE, WHITE, GREY, MAGENTA])),
        ("framed.png", sheet(3, &framed)),
        ("blue.png", sheet(1, &[BLUE])),
    ];
    let game = game().scene::<Blank>().size(200, 100).backdrop(Color::BLACK);
    files
        .into_iter()
        .fold(game, |game, (path, file)| game.embed(path, file).preload::<Texture>(path))
}

pub(super) async fn start() -> Result<Headless, Error> {
    game_with_textures().headless(Blank).await
}

pub(super) fn cell(cx: &mut Cx, cell: u32) -> Sprite {
    Sprite::new(cx.assets.texture("sheet.png")).sheet(8.0, 8.0).cell(cell)
}

pub(super) fn cell_rect(cell: u32) -> Option<Rect> {
    Some(Rect::new((cell % 3 * 8) as f32, (cell / 3 * 8) as f32, 8.0, 8.0))
}

/// Returns a grid with tiles of 20 pixels: `#` is solid, `=` is one-way and `*` is only drawn.
pub(super) fn grid(cx: &mut Cx, rows: impl IntoIterator<Item = impl AsRef<str>>) -> TileGrid {
    TileGrid::new(cx.assets.texture("sheet.png"), 8.0, 8.0)
        .tile_size(20.0, 20.0)
        .tile('#', Tile::new(0).solid())
        .tile('=', Tile::new(1).one_way())
        .tile('*', Tile::new(2))
        .rows(rows)
}

pub(super) const MIDDLE: Transform = Transform::at(100.0, 50.0);

/// Shortcuts for a `Headless` that runs a [`Blank`] scene.
pub(super) trait SpriteHarness {
    async fn spawn<B: Bundle + Send + 'static>(
        &mut self,
        make: impl FnOnce(&mut Cx) -> B + Send + 'static,
    ) -> Result<Entity, Error>;

    async fn read<T: Data + Clone>(&mut self, entity: Entity) -> Result<T, Error>;

    async fn edit<T: Data, R: Send + 'static>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T) -> R + Send + 'static,
    ) -> Result<R, Error>;

    /// Runs one frame, and returns its draw list.
    async fn next_draw_list(&mut self) -> Result<Vec<Drawn>, Error>;
}

impl SpriteHarness for Headless {
    async fn spawn<B: Bundle + Send + 'static>(
        &mut self,
        make: impl FnOnce(&mut Cx) -> B + Send + 'static,
    ) -> Result<Entity, Error> {
        self.cx(|cx| {
            let bundle = make(cx);
            cx.world.spawn(bundle)
        })
        .await
    }

    async fn read<T: Data + Clone>(&mut self, entity: Entity) -> Result<T, Error> {
        self.edit(entity, |it: &mut T| it.clone()).await
    }

    async fn edit<T: Data, R: Send + 'static>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.cx(move |cx| change(cx.world.get_mut(entity).unwrap())).await
    }

    async fn next_draw_list(&mut self) -> Result<Vec<Drawn>, Error> {
        self.step(1).await?;
        Ok(self.drawn())
    }
}

/// Writes `line` in the log for each `E` on the entity.
pub(super) async fn log_events<E: Data>(
    game: &mut Headless,
    entity: Entity,
    log: &Log,
    line: impl Fn(&E) -> String + Send + 'static,
) -> Outcome {
    let log = log.clone();
    game.cx(move |cx| _ = cx.events.listen_on(entity, move |_, it: &E| log.add(line(it)))).await
}
