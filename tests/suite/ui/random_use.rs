//! Random input on every kind of widget at once.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{block_on, game, seeded};

#[derive(Default, Serialize, Deserialize)]
struct Everything {
    name: String,
    chosen: usize,
    full_slot: usize,
    hovers: u32,
    removed_rows: usize,
}

impl Scene for Everything {
    const NAME: &str = "everything";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text_field(&self.name, |it, _, name| it.name = name).max_length(40).width(150.0);
        view.choice("", ["a", "b"], self.chosen, |it, _, chosen| it.chosen = chosen);
        let slot = |view: &mut View<Self>, place: usize| {
            let contents = |view: &mut View<Self>| {
                _ = (place % 3 == self.full_slot % 3).then(|| view.text("x"))
            };
            let slot = view.slot(place, contents, move |it, _, _| it.full_slot = place);
            slot.tooltip("A slot").on_hover(|it: &mut Self, _, _| it.hovers += 1);
        };
        let row = |view: &mut View<Self>, _| _ = view.button("Cut", |it, _| it.removed_rows += 70);
        view.row(|view| {
            if self.chosen == 0 {
                view.scroll("bag", |view| {
                    _ = view.grid(3, |view| (0..12).for_each(|it| slot(view, it)))
                })
                .width(160.0)
                .height(150.0);
            }
            view.list("rows", 200_usize.saturating_sub(self.removed_rows), 50.0, row)
                .width(120.0)
                .height(150.0);
        });
    }
}

async fn play(moves: &[(usize, f32, f32)], workers: usize) -> Result<u64, Error> {
    use Key::{Backspace, Down, Enter, Left, Right, Tab, Up};
    let game = game().scene::<Everything>().workers(workers).verify_saves();
    let mut game = game.headless(Everything::default()).await?;
    for &(what, x, y) in moves {
        match what {
            0..7 => game.tap([Down, Up, Left, Right, Enter, Tab, Backspace][what]).await?,
            7 => game.tap(Pad::South).await?,
            8 => game.press(Down),
            9 => game.press(Key::ShiftLeft),
            10 => game.type_text("e\u{301} שלום fi"),
            11 => game.compose_text("ab"),
            12 => game.scroll(vec2(0.0, 100.0 - y)),
            13 => game.touch_at(vec2(x, y)).await?,
            14 | 15 => game.press(Mouse::Left),
            16 => game.release(Mouse::Left),
            _ => game.point_at(vec2(x, y)),
        }
        game.step(1).await?;
    }
    game.state_hash().await
}

#[test]
fn every_widget_survives_random_input_and_a_save_on_every_frame_on_either_executor() {
    let moves = vec((0..22_usize, 10_f32..310.0, 10_f32..280.0), 60);
    let outcome = seeded(8).run(&moves, |moves| {
        prop_assert_eq!(block_on(play(&moves, 0))?, block_on(play(&moves, 2))?);
        Ok(())
    });
    outcome.unwrap();
}
