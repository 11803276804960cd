//! A scene that says what it hears, and does one thing for each of a few keys.

use greenroom::{Cursor, DataWritten, PlayerJoined, prelude::*};
use serde::{Deserialize, Serialize};

use crate::say;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Probe {
    clicks: u32,
    saves_on_blur: bool,
}

#[derive(Serialize, Deserialize)]
struct Slept;

impl Scene for Probe {
    const NAME: &str = "probe";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, cx, _: &Ready| {
            let slots: Vec<_> = cx.saves.list().iter().map(|it| it.slot.as_str()).collect();
            say(&format!("ready with {slots:?} and best {:?}", cx.saves.data::<u32>("best")));
        });
        wire.on(|_, _, saved: &Saved| say(&format!("saved {}", saved.slot)));
        wire.on(|probe, _, _: &Loaded| say(&format!("loaded {} clicks", probe.clicks)));
        wire.on(|_, _, _: &DataWritten| say("data written"));
        wire.on(|_, cx, failure: &SaveFailed| {
            say(&format!("failed with {} slots: {}", cx.saves.list().len(), failure.message));
        });
        wire.on(|_, _, _: &AssetLoaded| say("asset loaded"));
        wire.on(|_, _, _: &Slept| say("slept"));
        wire.on(|probe, cx, change: &FocusChanged| {
            say(&format!("focus {} after {:.3} s", change.focused, cx.time.real_dt()));
            if probe.saves_on_blur && !change.focused {
                cx.saves.save("auto");
            }
        });

        wire.on_press(Key::S, |_, cx| cx.saves.save("quick"));
        wire.on_press(Key::L, |_, cx| cx.saves.load("quick"));
        wire.on_press(Key::X, |_, cx| cx.saves.delete("quick"));
        wire.on_press(Key::D, |probe, cx| cx.saves.set_data("best", &probe.clicks));
        wire.on_press(Key::A, |probe, _| probe.saves_on_blur = true);
        wire.on_press(Key::M, |_, cx| drop(cx.assets.bytes("no such#file?.bin")));
        wire.on_press(Key::B, |_, cx| cx.audio.looping().beep(440.0, 1.0));
        wire.on_press(Key::E, |_, cx| {
            cx.game.set_effects(Effects::NONE.tint(Color::RED).blur(1.0))
        });
        wire.on_press(Key::W, |_, cx| {
            say(&format!("window {} at {}", cx.game.window_size(), cx.game.dpi_scale()))
        });
        wire.on_press(Key::F, |_, cx| cx.game.set_fullscreen(!cx.game.is_fullscreen()));
        wire.on_press(Key::G, |_, cx| say(&format!("full screen {}", cx.game.is_fullscreen())));
        wire.on_press(Key::N, |_, cx| say(&format!("W is named {}", cx.bindings.name(Key::W))));
        wire.on_press(Key::R, |_, cx| cx.players.rumble(1, 0.5, 0.25));
        wire.on_press(Key::C, |_, cx| {
            cx.game.set_cursor(Cursor::picture("green square.png", 1, 2))
        });
        wire.on(|_, _, it: &PlayerJoined| say(&format!("player {} joined", it.player)));
        wire.on_press(Key::Q, |_, cx| cx.game.quit());
        wire.on_press(Key::T, |_, cx| {
            cx.tasks.spawn(async {
                greenroom::sleep(0.05).await;
                Slept
            })
        });
    }

    /// A red square in the top left corner, and a green image in the bottom right one.
    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(30.0, 30.0), Shape::rect(60.0, 60.0).color(Color::RED)));
        cx.world.spawn((
            Transform::at(290.0, 150.0),
            Sprite::new(cx.assets.texture("green square.png")),
        ));
    }

    fn update(&mut self, cx: &mut Cx) {
        let (keys, pads) =
            (Key::ALL.iter().map(|&it| Button::from(it)), Pad::ALL.iter().map(|&it| it.into()));
        for button in keys.chain(pads).filter(|it| cx.input.just_pressed(it.clone())) {
            say(&format!("pressed {button}"));
        }
        if cx.input.just_pressed(Mouse::Left) {
            self.clicks += 1;
            say(&format!("clicked {}", cx.input.pointer().unwrap_or_default().round()));
        }
        for touch in cx.input.touches().iter().filter(|it| it.just_began) {
            say(&format!("touch {} at {}", touch.id, touch.position.round()));
        }
        assert!(!cx.input.just_pressed(Key::P), "it <b>broke</b>");
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.button("Play", |_, _| say("button clicked"));
        });
        view.anchored(Anchor::BottomLeft, |view| {
            view.touch_button("K", Key::K).size(10.0);
        });
    }
}
