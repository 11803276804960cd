//! What each transition looks like, checked on rendered pixels.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Image, Outcome, game};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const BLACK: [u8; 3] = [0; 3];

#[derive(Serialize, Deserialize)]
struct Wall(Color);

impl Scene for Wall {
    const NAME: &str = "wall";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.backdrop(self.0);
        view.text("Ag").size(12.0).color(self.0);
    }
}

/// A screenshot taken this many tenths of a second into a transition between two plain colours.
async fn screenshot_during(
    from: Color,
    to: Color,
    transition: Transition,
    tenths: u32,
) -> Result<Image, Error> {
    let mut game = game().size(200, 100).headless(Wall(from)).await?;
    game.with(move |_: &mut Wall, cx| cx.stack.with(transition).go(Wall(to))).await?;
    for _ in 0..tenths {
        game.step_by(0.1).await?;
    }
    Image::of(&mut game).await
}

/// Checks the colours at the left edge, the centre and the right edge, to within 2 in each channel.
async fn assert_shows(transition: Transition, tenths: u32, expected: [[u8; 3]; 3]) -> Outcome {
    let image = screenshot_during(Color::RED, Color::BLUE, transition, tenths).await?;
    let found = [2, 100, 197].map(|x| image.at(x, 50));
    let near =
        found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2);
    assert!(near, "{transition:?} after {tenths} tenths shows {found:?}");
    Ok(())
}

#[tokio::test]
async fn a_fade_goes_through_its_colour() -> Outcome {
    assert_shows(Transition::fade(0.4), 1, [[128, 0, 0]; 3]).await?;
    assert_shows(Transition::fade(0.4).color(Color::LIME), 2, [[0, 255, 0]; 3]).await?;
    assert_shows(Transition::fade(0.4), 3, [[0, 0, 128]; 3]).await
}

#[tokio::test]
async fn a_wipe_comes_in_on_one_side_and_leaves_on_the_other() -> Outcome {
    let wipe = Transition::wipe(0.8).toward(Direction::Right);
    assert_shows(wipe, 1, [BLACK, RED, RED]).await?;
    assert_shows(wipe, 4, [BLACK; 3]).await?;
    assert_shows(wipe, 7, [BLUE, BLUE, BLACK]).await
}

#[tokio::test]
async fn an_iris_closes_on_the_centre_and_opens_from_it() -> Outcome {
    assert_shows(Transition::iris(0.4), 1, [BLACK, RED, BLACK]).await?;
    assert_shows(Transition::iris(0.4), 2, [BLACK; 3]).await?;
    assert_shows(Transition::iris(0.4), 3, [BLACK, BLUE, BLACK]).await
}

#[tokio::test]
async fn a_cross_fade_and_a_slide_show_both_scenes() -> Outcome {
    assert_shows(Transition::cross_fade(0.4), 1, [[191, 0, 64]; 3]).await?;
    assert_shows(Transition::slide(0.4), 1, [RED, RED, BLUE]).await?;
    assert_shows(Transition::slide(0.4).toward(Direction::Right), 3, [BLUE, BLUE, RED]).await
}

#[tokio::test]
async fn white_text_on_white_has_no_rim_and_no_seam_through_a_transition() -> Outcome {
    for transition in [Transition::cross_fade(0.7), Transition::slide(0.7)] {
        let image = screenshot_during(Color::WHITE, Color::WHITE, transition, 1).await?;
        assert!(image.pixels.as_flattened().iter().all(|&level| level >= 254), "{transition:?}");
    }
    Ok(())
}
