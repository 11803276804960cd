//! The game that wrote the files in `fixtures/release-0.1.1`. Those are never made again, so its
//! names, saved fields, actions, widgets and assets cannot change.

use greenroom::{
    AssetReloaded, Blend, ButtonCaptured, CastsShadow, Cursor, Flash, FrameReached, Glow,
    GroupLoaded, Light, MapOpened, MatchEvent, Material, ObjectRef, PadConnected, PadDisconnected,
    PlayerJoined, RichText, ScreenEffect, TileMap, Unlit, YSort, prelude::*,
};
use serde::{Deserialize, Serialize};

pub(super) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/release-0.1.1");

pub(super) fn game() -> Game {
    let game = Game::new("mine").workers(1).patience(60.0).asset_dir(format!("{FOLDER}/assets"));
    let game = game.scene::<Mine>().scene::<Journal>().scene::<Bag>().scene::<Race>();
    game.version(2)
        .shared(Gold(0))
        .bus("voices")
        .players(2)
        .action("dig", Key::Space | Pad::South)
        .action("run", Key::Right | Pad::LeftStickRight)
        .player_action(1, "dig", [Key::F])
        .data_migration(1, |_, depth| *depth = (depth.as_u64().unwrap() * 10).into())
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Gold(pub(super) u32);

/// The saved level, which has one of each kind of component, tween and sound.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Mine {
    /// The frames that the bat has shown.
    pub(super) frames: Vec<u32>,
    pub(super) heard: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Door {
    pub(super) key: ObjectRef,
    pub(super) paint: Color,
}

impl Scene for Mine {
    const NAME: &str = "mine";

    fn wire(wire: &mut Wire<Self>) {
        wire.object::<Door>("Door");
        wire.on_entity(|mine, _, _, _: &MapOpened| mine.heard.push("opened".into()));
        wire.on_entity(|mine, _, _, it: &FrameReached| mine.frames.push(it.frame));
        wire.on(|mine, _, group: &GroupLoaded| mine.heard.push(format!("loaded {}", group.name)));
    }

    fn enter(&mut self, cx: &mut Cx) {
        let tiles = cx.assets.texture("tiles.png");
        let ripple = Material::new(cx.assets.shader("ripple.wgsl")).with("amount", 0.5);
        let map = TileMap::new(cx.assets.map("mine.tmx")).level("mine").solid(("Rock", 1));
        let map = map.one_way("plank").slope("ramp", 0.0, 1.0).sensor("Door").passable("water");
        let map = map.y_sort("Things").z("Rock", -2.0).no_shadow("Things").parallax(false);
        cx.world.spawn((map.friction(0.25).layers(3).material("Rock", ripple.clone()),));
        cx.world.spawn((ScreenEffect::Scene, ripple.clone()));

        let cart =
            Collider::compound([Collider::rect(8.0, 4.0), Collider::circle(2.0).offset(0.0, -4.0)]);
        let cart = (Transform::at(24.0, 20.0), Body::dynamic(), cart, CastsShadow, YSort(2.0));
        let cart = cx.world.spawn(cart);
        cx.world.insert_all(cart, (Name::new("cart"), Shape::rect(8.0, 4.0).hard_edges()));

        let light = Light::cone(90.0, 1.5).color(Color::ORANGE).shadows(4.0);
        let flame = Sprite::new(tiles.clone()).sheet(14.0, 14.0).spacing(2.0).margin(1.0).cell(2);
        let flame = flame.filter(Filter::Linear);
        let ripple = ripple.with("shift", vec2(1.0, 2.0)).with("tint", Color::CYAN);
        let lamp = cx.world.spawn((Name::new("lamp"), Transform::at(40.0, 8.0), light, flame));
        let ripple = ripple.with("noise", tiles.clone());
        cx.world.insert_all(lamp, (Unlit, Blend::Add, Glow(Color::GOLD), ripple));
        cx.timers.tween(1.0).intensity(lamp, 1.0, 3.0);
        cx.timers.tween(1.0).material(lamp, "amount", 0.0, 1.0);
        cx.timers.tween(1.0).flash(lamp, Color::WHITE, Color::BLACK);

        let (bat, flight) = (cx.assets.texture("bat.json"), Animation::tag("fly").speed(0.5));
        let bat = (Transform::at(60.0, 8.0), Sprite::new(bat), flight, Flash(Color::CYAN));
        let bat = cx.world.spawn(bat);
        cx.world.insert(bat, Name::new("bat"));
        let grid = TileGrid::new(tiles.clone(), 14.0, 14.0).spacing(2.0).margin(1.0);
        cx.world.spawn((Transform::at(0.0, 60.0), grid.tile('#', Tile::new(1)).rows(["#"])));

        let words = RichText::new("[b][$who][/b] dug [$ore]").with("who", "Zoë");
        let words = Text::rich(words.with_sprite("ore", Sprite::new(tiles)));
        let words = words.outline(1.0, Color::BLACK).shadow(2.0, 3.0, Color::BLACK).reveal(5);
        cx.world.spawn((Name::new("words"), Transform::at(48.0, 90.0), words));

        cx.cameras.add(Rect::new(0.0, 0.0, 480.0, 540.0)).follow(cart);
        cx.cameras.add_for_player(1).set_zoom(2.0);
        cx.effects.ambient = Color::hex(0x303050);
        cx.effects.scene = Effects::default().bloom(1.5);
        cx.game.set_effects(Effects::default().vignette(0.25));
        cx.game.set_cursor(Cursor::picture("tiles.png", 4, 2));

        let hum = cx.assets.sound("hum.wav");
        cx.audio.looping().bus("voices").pan(-1.0).play(&hum);
        cx.audio.looping().at(cart).play(&hum);
        cx.audio.tied().music(&hum);
        let paused = cx.audio.looping().play(&hum);
        cx.audio.set_paused(paused, true);
    }
}

/// A text field over a list that scrolls.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal(pub(super) String);

impl Scene for Journal {
    const NAME: &str = "journal";
    const POLICY: Policy = Policy::MODAL;

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text_field(&self.0, |journal, _, text| journal.0 = text).id("title");
        view.list("days", 50, 30.0, |view, day| _ = view.text(format!("Day {day}"))).height(90.0);
    }
}

/// Two slots to drag between.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Bag {
    pub(super) moves: Vec<(usize, usize)>,
    pub(super) captured: Option<Button>,
}

impl Scene for Bag {
    const NAME: &str = "bag";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|bag, _, captured: &ButtonCaptured| bag.captured = Some(captured.button.clone()));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.list("pockets", 2, 80.0, |view, to| {
                let contents = |view: &mut View<Self>| _ = view.text(format!("Pocket {to}"));
                let slot = view.slot(to, contents, move |bag, _, from| bag.moves.push((from, to)));
                slot.tooltip("A pocket");
            });
        });
    }
}

/// The first scene of the replays. It notes all that it hears.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Camp {
    pub(super) ticks: u32,
    pub(super) heard: Vec<String>,
}

impl Scene for Camp {
    const NAME: &str = "camp";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::J, |_, cx| cx.stack.push(Journal::default()));
        wire.on_press(Key::H, |_, cx| cx.online.host(Race::default(), "the host"));
        wire.on_press(Key::G, |_, cx| cx.online.join("the host"));
        wire.on(|camp, _, it: &PlayerJoined| camp.heard.push(format!("player {}", it.player)));
        wire.on(|camp, _, it: &PadConnected| camp.heard.push(format!("pad {}", it.pad)));
        wire.on(|camp, _, it: &PadDisconnected| camp.heard.push(format!("no pad {}", it.pad)));
        wire.on(|camp, _, it: &AssetReloaded| camp.heard.push(format!("new {}", it.path)));
        wire.on(|camp, _, race: &Race| camp.heard.extend(race.0.clone()));
        wire.on(|camp, _, event: &MatchEvent| match event {
            MatchEvent::Started { local, .. } => camp.heard.push(format!("started as {local:?}")),
            MatchEvent::Ended { reason, .. } => camp.heard.push(format!("{reason:?}")),
            _ => {}
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.assets.json("tuning.json");
        cx.world.spawn((Name::new("tent"), Transform::at(100.0, 300.0), Shape::circle(20.0)));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.ticks += 1;
        for touch in cx.input.touches() {
            self.heard.push(format!("finger at {}", touch.position));
        }
        for player in (0..2).filter(|&it| cx.input.player(it).just_pressed("dig")) {
            let tilt = cx.input.player(player).pad_axis(PadAxis::LeftY);
            self.heard.push(format!("{player} digs at {tilt}"));
        }
    }
}

/// The scene of the online match. It ends at a command, and tells the camp what the players did.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Race(Vec<String>);

impl Scene for Race {
    const NAME: &str = "race";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_command(|race, cx, player, words: &String| {
            race.0.push(format!("{player} says {words}"));
            cx.stack.send("camp", race.clone());
            cx.game.quit();
        });
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        for player in 0..2 {
            let input = cx.input.player(player);
            if input.just_pressed("run") {
                let (push, tilt) =
                    (input.vector("dig", "run", "dig", "dig").x, input.pad_axis(PadAxis::LeftX));
                self.0.push(format!("{player} runs at {push:.1}, tilted {tilt:.1}"));
            }
            if input.just_pressed(Mouse::Right) {
                let (at, wheel) = (input.pointer().unwrap_or_default(), input.wheel());
                self.0.push(format!("{player} clicks {at}, wheel {wheel}"));
            }
        }
    }
}
