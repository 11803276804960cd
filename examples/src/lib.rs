//! The greenroom arcade: small games and the menus that they share.
//!
//! Every scene, component, timer and tween here is plain data, so any frame can be saved.

mod assets;
mod best_scores;
mod controls;
mod crypt;
mod difficulty;
mod fullscreen;
mod invaders;
mod language;
mod look;
mod menus;
mod platformer;
mod pop;
mod quicksave;
mod rally;
mod rocks;
mod screen;

use greenroom::prelude::*;

use self::menus::{Controls, MatchMenu, Options, Pause};
pub use self::{
    crypt::{Adventurer, Crypt, Enemy, Item, Loot, Quest, next_waypoint},
    difficulty::Difficulty,
    invaders::{Alien, Bomb, Cannon, Invaders},
    menus::{GameOver, Lobby, Title},
    platformer::{Bag, Hazard, Hero, Lift, Pickup, Platformer, Terrain},
    pop::{Pop, PopBall},
    rally::{Match, Rally, RallyBall, Side, Versus},
    rocks::{Rock, Rocks, Ship},
};

/// The arcade, ready to start at [`Title`] or at one of its games.
pub fn arcade() -> Game {
    let game = controls::bind(assets::preload_all(Game::new("greenroom arcade")))
        .title("Arcade")
        .icon("icon.png")
        .backdrop(look::NIGHT)
        .filter(Filter::Nearest)
        .standard_flags()
        .shared(Difficulty::default())
        .global(quicksave::Quicksave::default())
        .global(fullscreen::FullscreenKey)
        .plugin(look::Effects)
        .entry_point(Rally::default())
        .entry_point(Pop::default())
        .entry_point(Rocks::default())
        .entry_point(Invaders::default())
        .scene::<Title>()
        .scene::<Pause>()
        .scene::<Options>()
        .scene::<Controls>()
        .scene::<GameOver>()
        .scene::<MatchMenu>()
        .lobby(Lobby::invited)
        .scene::<rocks::Hud>();
    let game = assets::embed!(game, "icon.png");
    crypt::add_to(platformer::add_to(game)).entry_point(Versus::default())
}
