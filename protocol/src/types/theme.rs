use crate::{Color, Rect};

/// What widgets look like until they are styled. Lengths are logical pixels.
///
/// Start from `Theme::default()` and change its fields.
///
/// ```
#[doc = in_a_test!()]
/// let mut theme = Theme::default();
/// (theme.accent, theme.text_size) = (Color::GOLD, 24.0);
/// let game = Game::new("quest").theme(theme);
/// # game.headless(Level).await?;
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// The colour of text, and of the knobs of toggles and sliders.
    pub text: Color,
    /// The colour of the focus ring, and of the filled part of toggles, sliders and progress bars.
    pub accent: Color,
    /// The background colour of a panel.
    pub panel: Color,
    /// The colour of the line around a panel.
    pub panel_edge: Color,
    /// The background colour of a button, a toggle or a slider.
    pub control: Color,
    /// The colour of the empty part of toggles, sliders and progress bars.
    pub track: Color,
    /// The path of a font in the asset folder. None is the built-in font.
    pub font: Option<String>,
    /// The font size. Toggles, sliders and progress bars grow with it.
    pub text_size: f32,
    /// The space between a panel's edge and its contents.
    pub panel_padding: f32,
    /// The radius of a panel's corners.
    pub panel_radius: f32,
    /// The space above and below the label of a button, a toggle or a slider. Its sides get twice
    /// as much.
    pub control_padding: f32,
    /// The radius of the corners of a button, a toggle or a slider.
    pub control_radius: f32,
    /// The space between the contents of a container.
    pub gap: f32,
    /// The space between the screen's edge and what is anchored to it.
    pub margin: f32,
    /// A picture in place of the colour of a panel or a tooltip.
    pub panel_skin: Option<Skin>,
    /// A picture in place of the colour of a control.
    pub control_skin: Option<Skin>,
    /// Whether the arrows move the focus the way that they point, and repeat while they are held.
    /// A view that has a grid, a scroll area or a list does so anyway.
    pub focus_by_direction: bool,
}

/// A nine-slice picture. Its corners keep their size, and its sides and its middle stretch.
///
/// ```
#[doc = in_a_scene!()]
/// fn view(&self, _: &Cx, view: &mut View<Self>) {
///     view.theme().panel_skin = Some(Skin::new("frame.png", 5.0).scale(3.0));
///     view.panel(Anchor::Bottom, |view| {
///         view.text("It is dangerous to go alone.");
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// The path of an image in the asset folder.
    pub path: String,
    /// The width and height of each corner, in the image's pixels.
    pub border: f32,
    /// The part of the image to use. None is all of it.
    pub source: Option<Rect>,
    /// How many logical pixels a pixel of the border covers.
    pub scale: f32,
}

impl Skin {
    /// The whole image, with corners that are `border` pixels wide and high.
    pub fn new(path: &str, border: f32) -> Self {
        Self { path: path.into(), border, source: None, scale: 1.0 }
    }

    /// Uses only this part of the image.
    pub fn source(self, source: Rect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Draws the border this many times as large, as pixel art needs.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            text: Color::hex(0xf2f4ff),
            accent: Color::hex(0x6ee7f2),
            panel: Color::hex(0x151930).alpha(0.96),
            panel_edge: Color::WHITE.alpha(0.12),
            control: Color::hex(0x2a3158),
            track: Color::hex(0x8f9bd6).alpha(0.35),
            font: None,
            text_size: 20.0,
            panel_padding: 28.0,
            panel_radius: 16.0,
            control_padding: 10.0,
            control_radius: 9.0,
            gap: 10.0,
            margin: 16.0,
            panel_skin: None,
            control_skin: None,
            focus_by_direction: false,
        }
    }
}
