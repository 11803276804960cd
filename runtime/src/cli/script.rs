//! The input script that `--script` plays: parsing it, and feeding it to the game.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use glam::{Vec2, vec2};
use greenroom_protocol::{
    Button, InputEvent, Key, Mouse, Pad, PadAxis, PadEvent, Settings, TouchPhase,
    players::MOST_PADS,
};

use crate::{error::Error, platform, session::Session, text::decode};

const FORMS: &str = "Write `FRAME press|release|tap KEY`, `FRAME click|touch LABEL`, \
                     `FRAME click|touch X Y`, `FRAME finger N X Y`, `FRAME finger N lift|cancel`, \
                     `FRAME point|scroll X Y`, `FRAME axis NAME VALUE`, `FRAME pad N ACTION`, \
                     `FRAME type TEXT`, `FRAME blur` or `FRAME focus`.";

/// Each frame's actions, with their line numbers.
#[derive(Default)]
pub(super) struct InputScript {
    path: PathBuf,
    frames: BTreeMap<u64, Vec<(usize, Action)>>,
}

enum Action {
    Event(InputEvent),
    /// A press, and the release that follows in the next frame.
    Tap(InputEvent, InputEvent),
    PointAt(Vec2),
    ClickLabel(String),
    ClickAt(Vec2),
    TouchLabel(String),
    TouchAt(Vec2),
    PutFinger(u32, Vec2),
    RemoveFinger(u32, TouchPhase),
}

impl Action {
    fn queue(&self, session: &mut Session) -> Result<(), Error> {
        match self {
            Self::Event(event) | Self::Tap(event, _) => session.events.push(event.clone()),
            Self::PointAt(point) => session.point_at(*point),
            Self::ClickAt(point) => session.click_at(*point),
            Self::ClickLabel(label) => session.click(label)?,
            Self::TouchAt(point) => session.touch_at(*point)?,
            Self::TouchLabel(label) => session.touch(label)?,
            Self::PutFinger(finger, point) => session.put_finger(*finger, *point)?,
            Self::RemoveFinger(finger, phase) => session.remove_finger(*finger, *phase)?,
        }
        Ok(())
    }
}

impl InputScript {
    pub(super) async fn read(path: &Path, settings: &Settings) -> Result<Self, Error> {
        let bytes = platform::read_file(path)
            .await
            .map_err(|cause| Error::io("read the script", path, cause))?;
        let text = decode(&bytes)
            .map_err(|why| Error::invalid(format!("cannot read {}: {why}.", path.display())))?;
        let mut script = Self { path: path.into(), frames: BTreeMap::new() };
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let words: Vec<_> = line.split_whitespace().collect();
            let comment = words.iter().position(|word| word.starts_with('#'));
            let words = &words[..comment.unwrap_or(words.len())];
            let line = match *words {
                // Text in quotes keeps its spaces and any #.
                [frame, verb, text, ..]
                    if verb.eq_ignore_ascii_case("type") && text.starts_with('"') =>
                {
                    let quoted = line
                        .find('"')
                        .zip(line.rfind('"'))
                        .map_or("", |(first, last)| &line[first..=last]);
                    format!("{frame} {verb} {quoted}")
                }
                _ => words.join(" "),
            };
            if !line.is_empty() {
                let (frame, action) =
                    parse(&line, settings).map_err(|why| script.error(number, why))?;
                script.frames.entry(frame).or_default().push((number, action));
            }
        }
        Ok(script)
    }

    pub(super) fn last_frame(&self) -> Option<u64> {
        self.frames.last_key_value().map(|(frame, _)| *frame)
    }

    /// Queues the input for this frame. A tap is released in the frame after its own.
    pub(super) fn feed(&self, frame: u64, session: &mut Session) -> Result<(), Error> {
        let of = |frame: u64| self.frames.get(&frame).into_iter().flatten();
        for (_, action) in of(frame - 1) {
            if let Action::Tap(_, release) = action {
                session.events.push(release.clone());
            }
        }
        for (number, action) in of(frame) {
            action.queue(session).map_err(|why| self.error(*number, why.to_string()))?;
        }
        Ok(())
    }

    fn error(&self, line: usize, why: String) -> Error {
        Error::invalid(format!("{}, line {line}: {why}", self.path.display()))
    }
}

/// Parses one line into its frame and action. `line` has single spaces between its words, and no
/// comment.
fn parse(line: &str, settings: &Settings) -> Result<(u64, Action), String> {
    let mut words = line.splitn(3, ' ');
    let [frame, verb, rest] = std::array::from_fn(|_| words.next().unwrap_or_default());
    let frame = frame.parse().ok().filter(|&frame| frame > 0).ok_or_else(|| {
        format!("\"{frame}\" is not a frame. Start the line with a whole number, counting from 1.")
    })?;
    let action = match (verb.to_lowercase().as_str(), rest.is_empty()) {
        ("press", false) => Action::Event(InputEvent::Down(button(rest, settings)?)),
        ("release", false) => Action::Event(InputEvent::Up(button(rest, settings)?)),
        ("tap", false) => {
            let button = button(rest, settings)?;
            Action::Tap(InputEvent::Down(button.clone()), InputEvent::Up(button))
        }
        ("click", false) => {
            point(rest).map_or_else(|| Action::ClickLabel(unquoted(rest)), Action::ClickAt)
        }
        ("touch", false) => {
            point(rest).map_or_else(|| Action::TouchLabel(unquoted(rest)), Action::TouchAt)
        }
        ("type", false) if rest == "\"" => {
            return Err("the text has no closing quote. Add one.".into());
        }
        ("type", false) => Action::Event(InputEvent::Typed(unquoted(rest))),
        ("finger", false) => finger(rest)?,
        ("point", false) => Action::PointAt(two_numbers(rest)?),
        ("scroll", false) => Action::Event(InputEvent::Wheel(two_numbers(rest)?)),
        ("axis", false) => Action::Event(axis(rest).map(|(axis, to)| InputEvent::Axis(axis, to))?),
        ("pad", false) => pad(rest, settings)?,
        ("blur", true) => Action::Event(InputEvent::Focus(false)),
        ("focus", true) => Action::Event(InputEvent::Focus(true)),
        _ => return Err(format!("cannot read \"{line}\". {FORMS}")),
    };
    Ok((frame, action))
}

fn pad(text: &str, settings: &Settings) -> Result<Action, String> {
    let mut words = text.splitn(3, ' ');
    let [number, verb, rest] = std::array::from_fn(|_| words.next().unwrap_or_default());
    let pad = number.parse().ok().filter(|&pad| pad < MOST_PADS);
    let pad =
        pad.ok_or_else(|| format!("\"{number}\" is not a gamepad. Give 0 to {}.", MOST_PADS - 1))?;
    let event = |event| InputEvent::Pad(pad, event);
    let button = || match (control_named(Pad::ALL, rest), button(rest, settings)) {
        (Some(button), _) | (_, Ok(Button::Pad(button))) => Ok(button),
        _ => Err(format!(
            "\"{rest}\" is not a gamepad's button. Give one such as South, Start or Left."
        )),
    };
    Ok(Action::Event(event(match (verb.to_lowercase().as_str(), rest.is_empty()) {
        ("press", false) => PadEvent::Down(button()?),
        ("release", false) => PadEvent::Up(button()?),
        ("tap", false) => {
            return Ok(Action::Tap(
                event(PadEvent::Down(button()?)),
                event(PadEvent::Up(button()?)),
            ));
        }
        ("axis", false) => axis(rest).map(|(axis, to)| PadEvent::Axis(axis, to))?,
        ("plug", true) => PadEvent::Connected,
        ("unplug", true) => PadEvent::Disconnected,
        _ => {
            return Err(format!(
                "\"{text}\" is not a gamepad and what it does. After its number, write \
                 `press|release|tap BUTTON`, `axis NAME VALUE`, `plug` or `unplug`."
            ));
        }
    })))
}

fn two_numbers(text: &str) -> Result<Vec2, String> {
    point(text).ok_or_else(|| format!("\"{text}\" is not X and Y. Give two finite numbers."))
}

fn axis(text: &str) -> Result<(PadAxis, f32), String> {
    let read = text.split_once(' ').and_then(|(name, value)| {
        let value = value.parse().ok().filter(|value| (-1.0..=1.0).contains(value))?;
        Some((control_named(PadAxis::ALL, name)?, value))
    });
    read.ok_or_else(|| {
        format!(
            "\"{text}\" is not an axis and its value. Give LeftX, LeftY, RightX, RightY, \
             LeftTrigger or RightTrigger, and then a number from -1 to 1."
        )
    })
}

fn finger(text: &str) -> Result<Action, String> {
    let action = text.split_once(' ').and_then(|(finger, rest)| {
        let finger = finger.parse().ok()?;
        Some(match rest.to_lowercase().as_str() {
            "lift" => Action::RemoveFinger(finger, TouchPhase::Ended),
            "cancel" => Action::RemoveFinger(finger, TouchPhase::Cancelled),
            _ => Action::PutFinger(finger, point(rest)?),
        })
    });
    action.ok_or_else(|| {
        format!(
            "\"{text}\" is not a finger and what it does. Give a whole number for the finger, and \
             then X and Y, `lift` or `cancel`."
        )
    })
}

fn point(text: &str) -> Option<Vec2> {
    let (x, y) = text.split_once(' ')?;
    Some(vec2(x.parse().ok()?, y.parse().ok()?)).filter(|point| point.is_finite())
}

fn unquoted(label: &str) -> String {
    label.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(label).into()
}

fn button(name: &str, settings: &Settings) -> Result<Button, String> {
    let lower = name.to_lowercase();
    let key = match lower.as_str() {
        "esc" => Some(Key::Escape),
        "return" => Some(Key::Enter),
        "shift" => Some(Key::ShiftLeft),
        "ctrl" | "control" => Some(Key::ControlLeft),
        "alt" => Some(Key::AltLeft),
        other => {
            let other = other.strip_prefix("arrow").unwrap_or(other);
            control_named(Key::ALL, other)
                .or_else(|| control_named(Key::ALL, &format!("digit{other}")))
        }
    };
    let mouse = lower.strip_prefix("mouse").and_then(|which| control_named(Mouse::ALL, which));
    let pad = lower.strip_prefix("pad").and_then(|which| control_named(Pad::ALL, which));
    let action = settings.actions().find(|action| action.to_string().to_lowercase() == lower);
    let plain = key.map(Button::from).or(mouse.map(Button::from)).or(pad.map(Button::from));
    plain.or(action.cloned()).ok_or_else(|| {
        format!(
            "\"{name}\" is not a key. Give one such as Left, Space, Escape, A, 1 or F5, a mouse \
             button such as MouseLeft, a gamepad button such as PadSouth, or one of the game's actions."
        )
    })
}

/// The key, button or axis that has this name, in any letter case.
fn control_named<T: Copy + std::fmt::Debug>(all: &[T], name: &str) -> Option<T> {
    all.iter().copied().find(|it| format!("{it:?}").eq_ignore_ascii_case(name))
}
