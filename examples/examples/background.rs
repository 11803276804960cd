//! A background scene: the wildfire takes 100 ms a tick, and the square keeps its frame rate.
//! Space starts a fire. The debug overlay shows both.

use std::time::Duration;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

const COLUMNS: usize = 48;
const ROWS: usize = 27;
const CELL: f32 = 20.0;

#[derive(Serialize, Deserialize)]
struct Lightning;

#[derive(Serialize, Deserialize)]
struct Burning(usize);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Plot {
    Bare,
    Tree,
    Fire,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Forest(Vec<Plot>);

impl Default for Forest {
    fn default() -> Self {
        Self(vec![Plot::Tree; COLUMNS * ROWS])
    }
}

impl Scene for Forest {
    const NAME: &str = "forest";
    const BACKGROUND: bool = true;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|forest, cx, _: &Lightning| forest.0[cx.rng.range(0..COLUMNS * ROWS)] = Plot::Fire);
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.events.emit(Lightning);
        cx.stack.launch(Lookout { burning: 0 });
    }

    fn update(&mut self, cx: &mut Cx) {
        #[allow(clippy::disallowed_methods, reason = "it stands in for a slow simulation")]
        std::thread::sleep(Duration::from_millis(100));

        let before = self.0.clone();
        for (index, plot) in self.0.iter_mut().enumerate() {
            let neighbours =
                [index.wrapping_sub(COLUMNS), index.wrapping_sub(1), index + 1, index + COLUMNS];
            let is_near_fire = neighbours.iter().any(|&it| before.get(it) == Some(&Plot::Fire));
            let roll = cx.rng.range(0.0..1.0);
            *plot = match *plot {
                Plot::Fire => Plot::Bare,
                Plot::Tree if is_near_fire && roll < 0.7 => Plot::Fire,
                Plot::Bare if roll < 0.2 * cx.time.dt() => Plot::Tree,
                same => same,
            };
        }
        let burning = self.0.iter().filter(|&&plot| plot == Plot::Fire).count();
        cx.stack.send(Lookout::NAME, Burning(burning));
        if burning == 0 {
            cx.events.emit(Lightning);
        }
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        for (index, plot) in self.0.iter().enumerate().filter(|(_, plot)| **plot != Plot::Bare) {
            let at = vec2((index % COLUMNS) as f32 + 0.5, (index / COLUMNS) as f32 + 0.5) * CELL;
            let color = if *plot == Plot::Fire { Color::ORANGE } else { Color::hex(0x1f5c3a) };
            view.shape(Transform::at(at.x, at.y), Shape::circle(8.0).color(color));
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Lookout {
    burning: usize,
}

impl Scene for Lookout {
    const NAME: &str = "lookout";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Space, |_, cx| cx.stack.send(Forest::NAME, Lightning));
        wire.on(|lookout, _, Burning(trees): &Burning| lookout.burning = *trees);
    }

    fn enter(&mut self, cx: &mut Cx) {
        let square = cx.world.spawn((Transform::at(860.0, 440.0), Shape::rect(70.0, 70.0)));
        cx.timers.tween(2.0).forever().rotation(square, 0.0, std::f32::consts::TAU);
        cx.game.show_debug_overlay(true);
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::TopRight, |view| {
            view.text(format!("{} trees burning", self.burning));
        });
    }
}

fn main() -> std::process::ExitCode {
    let game = Game::new("background").scene::<Forest>().scene::<Lookout>();
    game.standard_flags().run(Forest::default())
}
