//! Where widgets go.

use greenroom::{Align, prelude::*};

use super::harness::*;
use crate::support::{Outcome, assert_near};

fn block(view: &mut View<Page>, width: f32, height: f32) {
    view.row(|_| {}).width(width).height(height).background(Color::RED);
}

fn corners(game: &Headless) -> Vec<(f32, f32)> {
    game.bounds_with_color(Color::RED).iter().map(|it| it.min.into()).collect()
}

#[tokio::test]
async fn the_nine_anchors_keep_a_margin_from_the_screens_edge() -> Outcome {
    use Anchor::*;
    let game = page(|view| {
        for anchor in [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight]
        {
            view.anchored(anchor, |view| block(view, 40.0, 20.0));
        }
    })
    .await?;
    let expected = [16.0, 260.0, 504.0].map(|y| [16.0, 460.0, 904.0].map(|x| (x, y)));
    assert_eq!(corners(&game), expected.concat());
    Ok(())
}

#[tokio::test]
async fn a_column_lines_its_contents_up_as_it_is_told() -> Outcome {
    for (align, x) in [(Align::Left, 21.0), (Align::Center, 46.0), (Align::Right, 71.0)] {
        let game = page(move |view| {
            let column = view.column(|view| {
                block(view, 40.0, 20.0);
                block(view, 40.0, 20.0);
            });
            column.width(100.0).height(100.0).padding(5.0).gap(2.0).align(align).align_bottom();
        })
        .await?;
        assert_eq!(corners(&game), [(x, 69.0), (x, 91.0)]);
    }
    Ok(())
}

#[tokio::test]
async fn a_row_centres_its_contents_unless_it_is_told_otherwise() -> Outcome {
    let game = page(|view| {
        let blocks = |view: &mut View<Page>| {
            block(view, 10.0, 10.0);
            block(view, 20.0, 30.0);
        };
        view.row(blocks).width(100.0);
        view.row(blocks).width(100.0).align(Align::Right).align_top();
    })
    .await?;
    assert_eq!(corners(&game), [(46.0, 26.0), (66.0, 16.0), (76.0, 56.0), (96.0, 56.0)]);
    Ok(())
}

#[tokio::test]
async fn a_label_lines_up_inside_its_own_width() -> Outcome {
    let game = page(|view| {
        view.text("left").width(200.0).align(Align::Left);
        view.text("middle").width(200.0);
        view.button("right", |_, _| {}).width(200.0).align(Align::Right);
    })
    .await?;
    let [left, middle, right] = ["left", "middle", "right"].map(|it| game.text(it).bounds);
    assert_eq!([left.min.x, middle.center().x, right.max.x].map(f32::round), [16.0, 116.0, 196.0]);
    Ok(())
}

#[tokio::test]
async fn an_aligned_label_goes_to_that_side_of_its_column() -> Outcome {
    let game = page(|view| {
        block(view, 200.0, 10.0);
        view.text("middle").align(Align::Center);
    })
    .await?;
    assert_near(game.text("middle").bounds.center().x, 116.0, 1.0);
    Ok(())
}

#[tokio::test]
async fn the_tracks_of_a_menu_line_up_and_clear_their_labels() -> Outcome {
    let game = page(|view| {
        for label in ["Pan", "Volume of the music"] {
            view.column(|view| {
                _ = view.slider(label, 0.0, 0.0..=1.0, |_, _, _| {}).track(Color::RED)
            });
        }
    })
    .await?;
    let tracks = game.bounds_with_color(Color::RED);
    assert_eq!((tracks[0].min.x, tracks[0].max.x), (tracks[1].min.x, tracks[1].max.x));
    assert!(tracks[1].min.x > game.text("Volume of the music").bounds.max.x);
    Ok(())
}
