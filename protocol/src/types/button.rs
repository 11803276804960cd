use std::{fmt, ops::BitOr};

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// Defines an enum of named controls, and a constant that lists them all.
macro_rules! controls {
    ($(#[$doc:meta])* $kind:ident { $($name:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each is named for its control")]
        pub enum $kind { $($name),* }

        impl $kind {
            /// Every variant. A later version may have more.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

controls! {
    /// A key, named for its place on a US keyboard, so `W`, `A`, `S` and `D` sit together everywhere.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     wire.on_press(Key::Escape, |_, cx| cx.stack.push(Pause));
    /// }
    ///
    /// fn update(&mut self, cx: &mut Cx) {
    ///     for (row, (_, at)) in cx.world.each::<(&Hero, &mut Transform)>() {
    ///         at.pos.x += cx.input.axis(Key::A, Key::D) * 200.0 * row.dt();
    ///     }
    /// }
    /// # }
    /// # block_on(game.tap(Key::Escape)).unwrap();
    /// # assert_eq!(game.stack(), ["level", "pause"]);
    /// ```
    Key {
        Left Right Up Down
        Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
        Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote
        Comma Period Slash CapsLock Pause
        Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
        NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    }
}

controls! {
    /// A mouse button. `Middle` is the wheel's, and `Back` and `Forward` are the thumb's.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn update(&mut self, cx: &mut Cx) {
    ///     if let Some(pointer) = cx.input.pointer()
    ///         && cx.input.just_pressed(Mouse::Left)
    ///     {
    ///         cx.world.spawn((Transform::from(cx.camera.to_world(pointer)), Shape::circle(8.0)));
    ///     }
    /// }
    /// # }
    /// # block_on(game.click_at(vec2(80.0, 40.0))).unwrap();
    /// # assert_eq!(game.drawn().len(), 1);
    /// ```
    Mouse { Left Right Middle Back Forward }
}

controls! {
    /// A gamepad's button, named for its place: `South` is A on an Xbox pad and cross on a PlayStation's.
    ///
    /// A stick's directions and the triggers count as held from half way.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     wire.on_press(Pad::Start, |_, cx| cx.stack.push(Pause));
    ///     wire.on_press(Pad::South, |_, cx| cx.audio.beep(440.0, 0.1));
    /// }
    /// # }
    /// # block_on(game.tap(Pad::Start)).unwrap();
    /// # assert_eq!(game.stack(), ["level", "pause"]);
    /// ```
    Pad {
        South East West North
        Left Right Up Down
        Start Select
        LeftBumper RightBumper LeftTrigger RightTrigger
        LeftStickClick LeftStickLeft LeftStickRight LeftStickUp LeftStickDown
        RightStickClick RightStickLeft RightStickRight RightStickUp RightStickDown
    }
}

controls! {
    /// A gamepad's axis. Sticks go from -1 to 1, with y down as on the screen, and triggers from 0 to 1.
    ///
    /// ```
    #[doc = in_a_test!()]
    /// let mut game = Game::new("race").headless(Level).await?;
    /// game.move_axis(PadAxis::RightTrigger, 1.0);
    /// game.step(1).await?;
    /// let throttle = game.with(|_: &mut Level, cx| cx.input.pad_axis(PadAxis::RightTrigger));
    /// assert_eq!(throttle.await?, 1.0);
    /// # Ok::<_, Error>(()) }).unwrap();
    /// ```
    PadAxis { LeftX LeftY RightX RightY LeftTrigger RightTrigger }
}

/// Anything that can be held. Methods take a [`Key`], a [`Mouse`] or [`Pad`] button, or an
/// action's name.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("hop").action("jump", [Key::Space]).headless(Level).await?;
/// game.press(Key::Space);
/// game.step(1).await?;
/// let buttons: [Button; 3] = [Key::Space.into(), "jump".into(), Pad::South.into()];
/// let held = game.with(|_: &mut Level, cx| buttons.map(|it| cx.input.is_down(it))).await?;
/// assert_eq!(held, [true, true, false]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// On the keyboard.
    Key(Key),
    /// On the mouse.
    Mouse(Mouse),
    /// On a gamepad.
    Pad(Pad),
    /// Held while any of the buttons that the game bound to this name is.
    #[non_exhaustive]
    Action(ActionName),
}

/// The name of an action. The wrapper keeps `SmolStr` out of greenroom's public API.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActionName(SmolStr);

impl Button {
    /// The action's name, if this is one.
    pub fn action(&self) -> Option<&str> {
        if let Self::Action(name) = self { Some(&name.0) } else { None }
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Mouse> for Button {
    fn from(button: Mouse) -> Self {
        Self::Mouse(button)
    }
}

impl From<Pad> for Button {
    fn from(button: Pad) -> Self {
        Self::Pad(button)
    }
}

impl From<&str> for Button {
    fn from(action: &str) -> Self {
        Self::Action(ActionName(action.into()))
    }
}

/// Buttons of any kinds, for an action: `Key::Space | Mouse::Left | Pad::South`.
///
/// ```
#[doc = in_a_test!()]
/// let game = Game::new("hop").action("jump", Key::Space | Mouse::Left | Pad::South);
/// let mut game = game.headless(Level).await?;
/// game.press(Pad::South);
/// game.step(1).await?;
/// assert!(game.with(|_: &mut Level, cx| cx.input.is_down("jump")).await?);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buttons(Vec<Button>);

impl<B: Into<Button>> BitOr<B> for Buttons {
    type Output = Self;

    fn bitor(mut self, other: B) -> Self {
        self.0.push(other.into());
        self
    }
}

macro_rules! impl_bit_or {
    ($($kind:ident)*) => {$(
        impl<B: Into<Button>> BitOr<B> for $kind {
            type Output = Buttons;

            fn bitor(self, other: B) -> Buttons {
                Buttons(vec![self.into(), other.into()])
            }
        }
    )*};
}

impl_bit_or!(Key Mouse Pad);

impl IntoIterator for Buttons {
    type Item = Button;
    type IntoIter = std::vec::IntoIter<Button>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Mouse(button) => write!(f, "Mouse{button:?}"),
            Self::Pad(button) => write!(f, "Pad{button:?}"),
            Self::Action(name) => f.write_str(&name.0),
        }
    }
}
