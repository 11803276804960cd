//! The harness of the UI tests: two scenes, and shortcuts to operate them and inspect what they
//! draw.

use std::{fs::File, io::BufReader};

use greenroom::{Drawn, Theme, Widget, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::game;

pub(super) const PROSE: &str = "The quick brown fox jumps over the lazy dog, and then goes home.";
pub(super) const SHEET: &str = "sheet.png";

type ViewFn = Box<dyn Fn(&Page, &mut View<Page>) + Send + Sync>;

/// Shows whatever a test declares.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Page {
    #[serde(skip)]
    declare: Option<ViewFn>,
    pub(super) texture: Option<Texture>,
    pub(super) font: Option<Font>,
    /// What handlers have noted.
    pub(super) notes: Vec<String>,
}

/// A button that notes its label when it is pressed.
pub(super) fn noting_button<'a>(view: &'a mut View<Page>, label: impl ToString) -> Widget<'a> {
    let label = label.to_string();
    view.button(label.clone(), move |page, _| page.notes.push(label.clone()))
}

impl Scene for Page {
    const NAME: &str = "page";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        self.declare.iter().for_each(|declare| declare(self, view));
    }
}

pub(super) async fn page_in(
    game: Game,
    declare: impl Fn(&Page, &mut View<Page>) + Send + Sync + 'static,
) -> Result<Headless, Error> {
    game.headless(Page { declare: Some(Box::new(declare)), ..Page::default() }).await
}

pub(super) async fn page(
    declare: impl Fn(&mut View<Page>) + Send + Sync + 'static,
) -> Result<Headless, Error> {
    page_in(game(), move |_, view| declare(view)).await
}

/// A menu with a toggle, two sliders and a button.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Options {
    pub(super) music: bool,
    pub(super) volume: f32,
    pub(super) lives: f32,
    /// Disables the toggle and the sliders.
    pub(super) locked: bool,
    pub(super) starts_on_done: bool,
    pub(super) done: u32,
    pub(super) slides: u32,
}

impl Scene for Options {
    const NAME: &str = "options";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            let settings = view.column(|view| {
                view.toggle("Music", self.music, |it, _, on| it.music = on);
                view.slider("Volume", self.volume, 0.0..=1.0, |it, _, volume| {
                    (it.volume, it.slides) = (volume, it.slides + 1);
                });
                view.slider("Lives", self.lives, 1.0..=8.0, |it, _, to| it.lives = to).step(2.0);
            });
            settings.disabled(self.locked);
            let done = view.button("Done", |it, _| it.done += 1);
            if self.starts_on_done {
                done.focus_first();
            }
        });
    }
}

pub(super) async fn options() -> Result<Headless, Error> {
    game().headless(Options::default()).await
}

/// Shortcuts that operate a game's UI and inspect what it draws.
pub(super) trait UiHarness {
    async fn options(&mut self) -> Result<Options, Error>;
    /// Taps each key in turn, one in each frame.
    async fn tap_keys(&mut self, keys: &[Key]) -> Result<(), Error>;
    /// Takes what the handlers of a [`Page`] have noted.
    async fn notes(&mut self) -> Result<Vec<String>, Error>;
    /// Taps the keys and then Enter, and returns the label of the [`noting_button`] that was pressed.
    async fn pressed_after(&mut self, keys: &[Key]) -> Result<String, Error>;
    /// Drags the mouse, or a finger, through these points, with a frame at each.
    async fn drag(&mut self, is_finger: bool, points: &[Vec2]) -> Result<(), Error>;
    fn center_of(&self, text: &str) -> Vec2;
    /// Moves the pointer and runs a frame.
    async fn move_to(&mut self, point: Vec2) -> Result<(), Error>;
    /// Holds the mouse down on the middle of a slider's track, and returns that point.
    async fn grab_slider(&mut self, label: &str) -> Result<Vec2, Error>;
    /// Returns the bounds of the pixels that are not black, in the top half and in the bottom half
    /// of `area`.
    async fn lit_bounds(&mut self, area: Rect) -> Result<[Rect; 2], Error>;
    async fn pixels(&mut self) -> Result<Vec<(Vec2, [u8; 3])>, Error>;
    fn text(&self, text: &str) -> Drawn;
    /// Returns the bounds of each drawn item of this colour.
    fn bounds_with_color(&self, color: Color) -> Vec<Rect>;
}

impl UiHarness for Headless {
    async fn options(&mut self) -> Result<Options, Error> {
        self.with(|options: &mut Options, _| options.clone()).await
    }

    async fn tap_keys(&mut self, keys: &[Key]) -> Result<(), Error> {
        for &key in keys {
            self.tap(key).await?;
        }
        Ok(())
    }

    async fn notes(&mut self) -> Result<Vec<String>, Error> {
        self.with(|page: &mut Page, _| std::mem::take(&mut page.notes)).await
    }

    async fn pressed_after(&mut self, keys: &[Key]) -> Result<String, Error> {
        self.tap_keys(&[keys, &[Key::Enter]].concat()).await?;
        Ok(self.notes().await?.concat())
    }

    async fn drag(&mut self, is_finger: bool, points: &[Vec2]) -> Result<(), Error> {
        for &point in points {
            if is_finger {
                self.put_finger(0, point);
            } else {
                self.point_at(point);
                self.press(Mouse::Left);
            }
            self.step(1).await?;
        }
        if is_finger {
            self.lift_finger(0)
        } else {
            self.release(Mouse::Left)
        }
        self.step(1).await
    }

    #[track_caller]
    fn center_of(&self, text: &str) -> Vec2 {
        self.text(text).bounds.center()
    }

    async fn move_to(&mut self, point: Vec2) -> Result<(), Error> {
        self.point_at(point);
        self.step(1).await
    }

    async fn grab_slider(&mut self, label: &str) -> Result<Vec2, Error> {
        let y = self.text(label).bounds.center().y;
        let mut tracks =
            self.bounds_with_color(Theme::default().track).into_iter().map(Rect::center);
        let middle = tracks.find(|middle| (middle.y - y).abs() < 2.0).unwrap();
        self.point_at(middle);
        self.press(Mouse::Left);
        self.step(1).await?;
        Ok(middle)
    }

    async fn lit_bounds(&mut self, area: Rect) -> Result<[Rect; 2], Error> {
        let pixels = self.pixels().await?;
        let lit = pixels.iter().filter(|(at, rgb)| area.contains(*at) && *rgb != [0; 3]);
        Ok([true, false].map(|top| {
            let half = lit.clone().filter(|(at, _)| (at.y < area.center().y) == top);
            Rect::enclosing(half.map(|(at, _)| *at))
        }))
    }

    async fn pixels(&mut self) -> Result<Vec<(Vec2, [u8; 3])>, Error> {
        let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
        self.screenshot(file.path()).await?;
        let decoder = png::Decoder::new(BufReader::new(File::open(file.path()).unwrap()));
        let mut reader = decoder.read_info().unwrap();
        let (step, mut pixels) = (reader.info().color_type.samples(), Vec::new());
        for y in 0..reader.info().height {
            let row = reader.next_row().unwrap().unwrap().data().chunks(step).enumerate();
            pixels.extend(row.map(|(x, it)| (vec2(x as f32, y as f32), [it[0], it[1], it[2]])));
        }
        Ok(pixels)
    }

    #[track_caller]
    fn text(&self, text: &str) -> Drawn {
        let found = self.drawn().into_iter().find(|it| it.text.as_deref() == Some(text));
        found.unwrap_or_else(|| panic!("{text:?} is not in {:?}", self.texts()))
    }

    fn bounds_with_color(&self, color: Color) -> Vec<Rect> {
        self.drawn().into_iter().filter(|it| it.color == color).map(|it| it.bounds).collect()
    }
}

/// Returns a game with [`SHEET`]: 4 × 2 pixels, red on the left and blue on the right.
pub(super) fn game_with_sheet() -> Game {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 2);
    encoder.set_color(png::ColorType::Rgb);
    let row = [[255, 0, 0], [255, 0, 0], [0, 0, 255], [0, 0, 255]].concat();
    encoder.write_header().unwrap().write_image_data(&row.repeat(2)).unwrap();
    game().embed(SHEET, file.leak())
}

/// Takes the faults, and asserts that there is exactly one, whose message contains each of `parts`.
#[track_caller]
pub(super) fn assert_one_fault(game: &mut Headless, parts: &[&str]) -> Fault {
    let mut faults = game.take_faults();
    assert_eq!(faults.len(), 1, "{faults:?}");
    assert!(parts.iter().all(|part| faults[0].message.contains(part)), "{faults:?}");
    faults.remove(0)
}
