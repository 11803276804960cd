//! Crypt: one or two heroes go down through three dark rooms, to take the Ember back.

mod assets;
mod bag;
mod combat;
mod ending;
mod enemy;
mod hero;
mod hud;
mod kindling;
mod loot;
mod menus;
mod props;
mod quest;
mod talk;
mod theme;

use greenroom::{MapObject, MapOpened, Material, TileMap, prelude::*};
use serde::{Deserialize, Serialize};

pub(crate) use self::menus::AUTOSAVE;
use self::{
    assets::{BLOOD, GLOOM, HEROES, MUSIC, VEIL, WATER, WORLD},
    bag::BagMenu,
    combat::{Dissolved, KnockBack, Struck, dissolve, position},
    ending::Ending,
    hero::Wounded,
    kindling::Kindling,
    loot::UsedUp,
    menus::{CryptPause, Fallen, MenuChoice, Slots},
    props::{Door, Gate, Ghost, Start, open_gate},
    quest::{BagChange, MOST_HEARTS},
    talk::{Talk, Talked},
};
pub use self::{
    enemy::{Enemy, next_waypoint},
    hero::Adventurer,
    loot::Loot,
    quest::{Item, Quest},
};
use crate::{
    controls::{BAG, FIRE, PAUSE},
    language::translate,
};

const NEXT_ROOM: Transition = Transition::shader(VEIL, 0.7);
const ZOOM_FOR_ONE: f32 = 3.0;
/// At this zoom a whole room shows, so neither of two players can be off the screen.
const ZOOM_FOR_TWO: f32 = 2.5;

/// One room of the crypt.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Crypt {
    /// The name of its map in the world's file.
    pub room: String,
    /// What the heroes have.
    pub quest: Quest,
    /// The room that the heroes came from, if any.
    came_from: Option<String>,
    showing_name: TimerId,
    /// True from asking for a menu until it closes. During a transition it opens only afterwards.
    is_in_menu: bool,
}

#[derive(Serialize, Deserialize)]
struct AllFell;

/// Adds the crypt to the arcade, with its files and its other scenes.
pub(crate) fn add_to(game: Game) -> Game {
    let game = assets::preload_all(game).entry_point(Crypt::default());
    game.scene::<Talk>()
        .scene::<BagMenu>()
        .scene::<CryptPause>()
        .scene::<Slots>()
        .scene::<Fallen>()
        .scene::<Ending>()
}

impl Default for Crypt {
    fn default() -> Self {
        Self::new("hall", None, Quest::default())
    }
}

impl Scene for Crypt {
    const NAME: &str = "crypt";

    fn wire(wire: &mut Wire<Self>) {
        wire.tagged::<MapObject>().on(|crypt, cx, me, _: &Added| {
            let key = cx.world.get::<MapObject>(me).map(|it| (it.level.clone(), it.id.clone()));
            if key.is_some_and(|key| crypt.quest.gone.contains(&key)) {
                cx.world.destroy(me);
            }
        });
        props::wire(wire);
        wire.saves::<(KnockBack,)>();
        wire.object::<Enemy>("Enemy");
        wire.behaviour::<Enemy>();
        wire.behaviour::<Adventurer>();
        wire.behaviour::<Loot>();
        wire.saved_script::<Kindling>();
        wire.on_entity(|_, cx, remains, _: &Dissolved| cx.world.destroy(remains));
        wire.on_entity(|crypt, cx, map, _: &MapOpened| crypt.arrive(cx, map));
        wire.on(|crypt, cx, used_up: &UsedUp| crypt.collect(cx, used_up));
        wire.on(|crypt, cx, _: &Wounded| crypt.lose_heart(cx));
        wire.on(|_, cx, _: &AllFell| cx.stack.push(Fallen));
        wire.tagged::<Door>()
            .on(|crypt, cx, door, hit: &Collided| crypt.leave(cx, door, hit.other));
        wire.tagged::<Gate>().on(|crypt, cx, gate, hit: &Collided| {
            let needs_key = cx.world.get::<Gate>(gate).is_some_and(|it| it.needs_key);
            if needs_key && cx.world.has::<Adventurer>(hit.other) && crypt.quest.take(Item::Key) {
                open_gate(cx, gate);
            }
        });

        wire.tagged::<Ghost>().on(|crypt, cx, _, struck: &Struck| {
            // The key that ended the last conversation may still be held.
            if struck.is_new_press {
                crypt.open_menu(cx, struck.player, Talk::new(struck.player, &crypt.quest));
            }
        });
        wire.on_command(|crypt, cx, _, talked: &Talked| {
            crypt.quest.name.clone_from(&talked.name);
            if talked.has_had_gift && !std::mem::replace(&mut crypt.quest.has_had_gift, true) {
                crypt.quest.add(Item::Potion);
            }
            // Online, the other player may have gone on to the next room meanwhile.
            let opens = talked.opens_gate && cx.world.single::<Ghost>().is_some();
            if let Some(gate) = cx.world.single::<Gate>().filter(|_| opens) {
                open_gate(cx, gate);
            }
        });
        wire.on_press(BAG, |crypt, cx| {
            let player = usize::from(cx.input.player(1).just_pressed(BAG));
            crypt.open_menu(cx, player, BagMenu::new(player, &crypt.quest));
        });
        wire.on_command(|crypt, _, _, change: &BagChange| crypt.quest.apply(*change));
        wire.on_press(PAUSE, |crypt, cx| {
            if !cx.online.is_in_match() {
                crypt.open_menu(cx, 0, CryptPause);
            }
        });
        wire.on(|crypt, cx, choice: &MenuChoice| match choice {
            MenuChoice::Bag => crypt.open_menu(cx, 0, BagMenu::new(0, &crypt.quest)),
            MenuChoice::Save(slot) => crypt.save(cx, slot),
            MenuChoice::TryAgain => {
                let quest = Quest { hearts: MOST_HEARTS, ..crypt.quest.clone() };
                cx.stack.with(NEXT_ROOM).go(Self::new(&crypt.room, crypt.came_from.clone(), quest));
            }
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        let water = Material::new(cx.assets.shader(WATER));
        let map = TileMap::new(cx.assets.map(WORLD)).level(&self.room).y_sort("Things");
        let map = map.solid("Water").no_shadow("Water").material("Water", water);
        cx.world.spawn((map.solid("Gate").sensor("Door"),));
        cx.effects.ambient = GLOOM;
        cx.effects.scene.bloom = 0.35;
        self.showing_name = cx.timers.after(3.0, ());
        let music = cx.assets.sound(MUSIC);
        cx.audio.volume(0.6).fade_in(1.0).music(&music);
    }

    fn update(&mut self, cx: &mut Cx) {
        if self.quest.players == 1 && cx.input.player(1).just_pressed(FIRE) {
            self.add_second_player(cx);
        }
        follow_heroes(cx);
    }

    fn resume(&mut self, _: &mut Cx) {
        self.is_in_menu = false;
    }

    fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
        if exit.next.as_deref() != Some(Self::NAME) {
            cx.audio.fade_out_music(1.0);
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        if cx.stack.is_paused(Self::NAME) {
            return;
        }
        let name = cx.timers.is_running(self.showing_name).then(|| room_name(cx, &self.room));
        hud::show(cx, view, &self.quest, name);
    }
}

impl Crypt {
    fn new(room: &str, came_from: Option<String>, quest: Quest) -> Self {
        Self {
            room: room.into(),
            quest,
            came_from,
            showing_name: TimerId::default(),
            is_in_menu: false,
        }
    }

    /// Puts the heroes inside the door that they came through, and saves.
    fn arrive(&mut self, cx: &mut Cx, map: Entity) {
        let Some(room) = cx.world.get::<TileMap>(map).and_then(TileMap::bounds) else { return };
        let door = cx.world.iter::<&Door>().find(|it| Some(&it.1.to) == self.came_from.as_ref());
        let inside =
            door.map(|it| position(cx, it.0)).map(|at| at.move_towards(room.center(), 34.0));
        let at = inside
            .or(cx.world.single::<Start>().map(|it| position(cx, it)))
            .unwrap_or(room.center());
        let least = if cx.online.is_in_match() { HEROES.len() } else { 1 };
        self.quest.players = self.quest.players.clamp(least, HEROES.len());
        for player in 0..self.quest.players {
            let aside = 12.0 * player as f32 - 6.0 * (self.quest.players - 1) as f32;
            Adventurer::spawn(cx, player, at + vec2(aside, 0.0));
        }
        cx.camera.set_bounds(room);
        follow_heroes(cx);
        // Starting the crypt must not overwrite the autosave before the player can load it.
        if self.came_from.is_some() && !cx.online.is_in_match() {
            self.save(cx, AUTOSAVE);
        }
    }

    fn save(&self, cx: &mut Cx, slot: &str) {
        let label = format!("{} · {}", self.quest.name, room_name(cx, &self.room));
        cx.saves.with_label(label.trim_start_matches([' ', '·'])).save(slot);
    }

    fn open_menu(&mut self, cx: &mut Cx, player: usize, menu: impl Scene) {
        if self.quest.hearts > 0 && !self.is_in_menu {
            // Online, the menu is on one machine, and the room goes on.
            self.is_in_menu = !cx.online.is_in_match();
            cx.players.open_menu(player, menu);
        }
    }

    fn add_second_player(&mut self, cx: &mut Cx) {
        if let Some(&(_, first)) = Adventurer::all(cx).first() {
            self.quest.players += 1;
            let is_free =
                |at: &Vec2| cx.physics.probe().overlapping(&Collider::circle(6.0), *at).is_empty();
            let beside = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| first + way * 13.0);
            let at = beside.into_iter().find(is_free).unwrap_or(first);
            Adventurer::spawn(cx, 1, at);
        }
    }

    fn collect(&mut self, cx: &mut Cx, UsedUp { object, item }: &UsedUp) {
        self.quest.gone.insert((self.room.clone(), object.clone()));
        item.iter().for_each(|&item| self.quest.add(item));
        if *item == Some(Item::Ember) {
            cx.timers.saved_script(Kindling(self.quest.clone()));
        }
    }

    fn lose_heart(&mut self, cx: &mut Cx) {
        let Some(left) = self.quest.hearts.checked_sub(1) else { return };
        self.quest.hearts = left;
        if left == 0 {
            Adventurer::all(cx).into_iter().for_each(|(hero, _)| dissolve(cx, hero, BLOOD));
            cx.timers.after(1.0, AllFell);
        }
    }

    fn leave(&mut self, cx: &mut Cx, door: Entity, visitor: Entity) {
        let Some(Door { to }) = cx.world.get(door).filter(|_| cx.world.has::<Adventurer>(visitor))
        else {
            return;
        };
        let next = Self::new(to, Some(self.room.clone()), self.quest.clone());
        cx.stack.with(NEXT_ROOM).go(next);
    }
}

fn follow_heroes(cx: &mut Cx) {
    let heroes = Adventurer::all(cx);
    if !heroes.is_empty() {
        cx.camera.set_zoom(if heroes.len() > 1 { ZOOM_FOR_TWO } else { ZOOM_FOR_ONE });
        cx.camera.set_position(Rect::enclosing(heroes.iter().map(|it| it.1)).center());
    }
}

fn room_name(cx: &Cx, room: &str) -> &'static str {
    let name = match room {
        "hall" => "The Hall",
        "cistern" => "The Cistern",
        _ => "The Tomb",
    };
    translate(cx, name)
}
