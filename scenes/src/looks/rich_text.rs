//! Text with markup, and reading that markup.

use std::collections::BTreeMap;

use greenroom_protocol::Color;
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::sprite::Sprite;

/// The character that stands for a picture in the text.
const PICTURE: &str = "\u{fffc}";
const TAGS: &str =
    "The tags are [b], [color=#rrggbb], [size=1.5] and [$name], and [[ is a bracket.";
/// The time that shaping takes grows with the square of the spans between two line breaks.
const MOST_SPANS_IN_A_PARAGRAPH: usize = 1000;
/// A fault quotes at most this many characters of the markup.
const LONGEST_QUOTE: usize = 60;

/// Text with spans of colour, weight and size, and with pictures in its lines.
///
/// | Markup | Shows |
/// |---|---|
/// | `[b]`, up to `[/b]` | Bold text |
/// | `[color=#rrggbb]` or `[color=#rrggbbaa]`, up to `[/color]` | Text in that colour |
/// | `[size=1.5]`, up to `[/size]` | Text that many times the base size, from 0.1 to 10 |
/// | `[$name]` | The text or the sprite that was given this name |
/// | `[[` | A `[` |
///
/// ```
/// # use greenroom::RichText;
/// let typed_by_a_player = "[b]ob";
/// let line = RichText::new("Hello, [b][$name][/b]!").with("name", typed_by_a_player);
/// assert_eq!(line.character_count(), "Hello, [b]ob!".len());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RichText {
    markup: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    values: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Value {
    Text(String),
    Sprite(Sprite),
}

/// A part of a text in one style.
#[derive(Clone, PartialEq)]
pub(crate) struct Span {
    /// The offset in the text at which it ends, and the next begins.
    pub(crate) end: usize,
    pub(crate) is_bold: bool,
    pub(crate) scale: f32,
    pub(crate) color: Option<Color>,
    pub(crate) picture: Option<Sprite>,
}

impl RichText {
    /// Bad markup is a fault where it is drawn, and shows as it was written.
    pub fn new(markup: impl Into<String>) -> Self {
        Self { markup: markup.into(), values: BTreeMap::new() }
    }

    /// Shows this text for each `[$name]`. It is never read as markup, so it may be a player's.
    pub fn with(mut self, name: &str, text: impl ToString) -> Self {
        self.values.insert(name.into(), Value::Text(text.to_string().replace(sets_direction, "")));
        self
    }

    /// Shows this sprite for each `[$name]`, as high as the font size there.
    pub fn with_sprite(mut self, name: &str, sprite: Sprite) -> Self {
        self.values.insert(name.into(), Value::Sprite(sprite));
        self
    }

    /// How many characters there are to reveal, as people see them. A picture counts as one.
    pub fn character_count(&self) -> usize {
        self.parse(drop).0.graphemes(true).count()
    }

    /// The text without its markup, and its spans. `report` gets a problem, worded to follow "text".
    pub(crate) fn parse(&self, report: impl FnOnce(String)) -> (String, Vec<Span>) {
        self.try_parse().unwrap_or_else(|why| {
            report(format!(
                "with bad markup, which shows as it is: in \"{}\", {why}",
                quote(&self.markup)
            ));
            (self.markup.clone(), Vec::new())
        })
    }

    fn try_parse(&self) -> Result<(String, Vec<Span>), String> {
        let (mut parser, mut rest) = (Parser::default(), &*self.markup);
        while let Some((before, after)) = rest.split_once('[') {
            parser.add(before, None);
            if let Some(after) = after.strip_prefix('[') {
                parser.add("[", None);
                rest = after;
                continue;
            }
            let (tag, after) =
                after.split_once(']').ok_or("a [ has no ]. Write [[ for a bracket.")?;
            match tag.strip_prefix('$').map(|name| self.values.get(name)) {
                Some(Some(Value::Text(text))) => parser.add(text, None),
                Some(Some(Value::Sprite(sprite))) => parser.add(PICTURE, Some(sprite)),
                Some(None) => {
                    return Err(format!(
                        "[{}] has no value. Give it with `with` or `with_sprite`.",
                        quote(tag)
                    ));
                }
                None => parser.apply(tag)?,
            }
            if parser.spans.len() - parser.paragraph_start > MOST_SPANS_IN_A_PARAGRAPH {
                return Err(format!(
                    "a paragraph has over {MOST_SPANS_IN_A_PARAGRAPH} spans. Add line breaks."
                ));
            }
            rest = after;
        }
        parser.add(rest, None);
        match parser.open.last() {
            Some((name, _)) => Err(format!("a [{name}] never ends. Add [/{name}].")),
            None => Ok((parser.text, parser.spans)),
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    text: String,
    spans: Vec<Span>,
    /// The index of the last span with a line break.
    paragraph_start: usize,
    /// The name of each tag that has not ended, with the style inside it.
    open: Vec<(&'a str, Span)>,
}

impl<'a> Parser<'a> {
    fn style(&self) -> Span {
        let plain = Span { end: 0, is_bold: false, scale: 1.0, color: None, picture: None };
        self.open.last().map_or(plain, |(_, style)| style.clone())
    }

    fn add(&mut self, text: &str, picture: Option<&Sprite>) {
        if text.contains('\n') {
            self.paragraph_start = self.spans.len();
        }
        if !text.is_empty() {
            self.text += text;
            self.spans.push(Span {
                end: self.text.len(),
                picture: picture.cloned(),
                ..self.style()
            });
        }
    }

    fn apply(&mut self, tag: &'a str) -> Result<(), String> {
        let refuse = |why: &str| format!("[{}] {why}", quote(tag));
        if let Some(name) = tag.strip_prefix('/') {
            let ended = self.open.pop().filter(|(open, _)| *open == name);
            return ended.map(drop).ok_or_else(|| {
                refuse("does not match the last tag that began. End that one first.")
            });
        }
        let (name, value) = tag.split_once('=').unwrap_or((tag, ""));
        let mut style = self.style();
        match name {
            "b" if name == tag => style.is_bold = true,
            "color" => {
                let color = hex_color(value);
                style.color =
                    Some(color.ok_or_else(|| refuse("has no colour. Give #rrggbb or #rrggbbaa."))?);
            }
            "size" => {
                let scale = value.parse().ok().filter(|scale| (0.1..=10.0).contains(scale));
                style.scale =
                    scale.ok_or_else(|| refuse("has no size. Give a factor from 0.1 to 10."))?;
            }
            _ => return Err(refuse(&format!("is not a tag. {TAGS}"))),
        }
        self.open.push((name, style));
        Ok(())
    }
}

/// Whether it is one of Unicode's controls that turn all the text after them around.
pub(crate) fn sets_direction(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn hex_color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(Color::hex(number)),
        8 => Some(Color::hex(number >> 8).alpha((number & 0xff) as f32 / 255.0)),
        _ => None,
    }
}

fn quote(markup: &str) -> String {
    match markup.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("{}…", &markup[..cut]),
        None => markup.into(),
    }
}
