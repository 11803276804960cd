//! Drawing and editing a tile grid, and converting between points and cells.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{InScene, Outcome};

#[tokio::test]
async fn a_grid_draws_the_characters_that_have_tiles_and_keeps_the_rest() -> Outcome {
    let mut game = start().await?;
    let level = game.spawn(|cx| (Transform::at(10.0, 5.0), grid(cx, "é *\n#".lines()))).await?;
    let tile = |x, y, cell| (Rect::new(x, y, 20.0, 20.0), cell_rect(cell));
    let tiles =
        |game: &Headless| game.drawn().iter().map(|it| (it.bounds, it.source)).collect::<Vec<_>>();
    game.step(1).await?;
    assert_eq!(tiles(&game), [tile(50.0, 5.0, 2), tile(10.0, 25.0, 0)]);

    let edits = [((2, 0), ' '), ((2, 1), '='), ((3, 0), '#'), ((0, -1), '#')];
    let old =
        game.edit(level, move |it: &mut TileGrid| edits.map(|(at, new)| it.set(at, new))).await?;
    assert_eq!(old, [Some('*'), Some(' '), None, None]);
    game.step(1).await?;
    assert_eq!(tiles(&game), [tile(10.0, 25.0, 0), tile(50.0, 25.0, 1)]);

    let grid = game.read::<TileGrid>(level).await?;
    assert_eq!((grid.dimensions(), grid.find('é')), ((3, 2), vec![(0, 0)]));
    assert_eq!([(0, 1), (2, 1), (9, 9)].map(|at| grid.is_solid(at)), [true, false, false]);
    Ok(())
}

#[tokio::test]
async fn points_of_the_world_and_cells_convert_both_ways() -> Outcome {
    let mut game = start().await?;
    let level = game.spawn(|cx| (MIDDLE.scaled(2.0), grid(cx, ["***", "***"]))).await?;
    let points = [vec2(219.0, 91.0), MIDDLE.pos, vec2(99.0, 50.0), vec2(220.0, 50.0), Vec2::NAN];
    let cells = game.cx(move |cx| points.map(|point| cx.world.cell_at(level, point))).await?;
    assert_eq!(cells, [Some((2, 1)), Some((0, 0)), None, None, None]);
    let center = game.cx(move |cx| cx.world.cell_center(level, (2, 1))).await?;
    assert_eq!(center, Some(vec2(200.0, 110.0)));
    Ok(())
}

#[tokio::test]
async fn a_huge_grid_draws_the_tiles_in_view() -> Outcome {
    let mut game = start().await?;
    game.spawn(|cx| (grid(cx, vec!["*".repeat(1000); 1000]),)).await?;
    game.cx(|cx| cx.camera.set_position(vec2(9005.0, 9005.0))).await?;
    assert_eq!(game.next_draw_list().await?.len(), 11 * 6);
    Ok(())
}
