//! Paths over grids and maps.

use greenroom::prelude::*;
use proptest::{collection::vec, prop_assert_eq};

use super::files::*;
use crate::support::{InScene, Outcome, blank, block_on, seeded};

async fn texture() -> Result<Texture, Error> {
    blank().await?.cx(|cx| cx.assets.texture("none.png")).await
}

#[tokio::test]
async fn a_path_goes_round_walls_and_cuts_no_corner() -> Outcome {
    let grid = TileGrid::new(texture().await?, 1.0, 1.0)
        .tile('#', Tile::INVISIBLE.solid())
        .rows(["...#.", ".#.#.", "...#."]);
    assert_eq!(
        grid.path((0, 1), (2, 0)).diagonals().find().unwrap(),
        [(0, 1), (0, 0), (1, 0), (2, 0)]
    );
    assert_eq!(grid.path((0, 0), (0, 0)).find().unwrap(), [(0, 0)]);
    let lost = [
        grid.path((0, 0), (4, 0)),
        grid.path((0, 0), (1, 1)),
        grid.path((i32::MAX, 0), (0, 0)),
        grid.path((0, 0), (2, 2)).limit(2),
    ];
    assert_eq!(lost.map(greenroom::PathSearch::find), [None, None, None, None]);
    Ok(())
}

#[test]
fn a_path_costs_as_little_as_the_best_that_relaxing_every_step_finds() {
    let grid = TileGrid::new(block_on(texture()).unwrap(), 1.0, 1.0).rows(["......"; 6]);
    let outcome = seeded(64).run(&vec(0..6_u32, 36), |costs| {
        let cost = |(x, y): (i32, i32)| {
            ((0..6).contains(&x) && (0..6).contains(&y))
                .then(|| costs[(y * 6 + x) as usize])
                .filter(|&it| it > 0)
        };
        let step = |from: (i32, i32), to: (i32, i32)| {
            let is_diagonal = from.0 != to.0 && from.1 != to.1;
            let is_clear = !is_diagonal || cost((from.0, to.1)).and(cost((to.0, from.1))).is_some();
            cost(to).filter(|_| is_clear).map(|it| it * if is_diagonal { 1414 } else { 1000 })
        };
        let mut best = std::collections::BTreeMap::from([((0, 0), 0)]);
        for _ in 0..36 {
            for (from, so_far) in best.clone() {
                for to in (0..9).map(|it| (from.0 + it % 3 - 1, from.1 + it / 3 - 1)) {
                    let total = step(from, to).map(|it| it + so_far);
                    best.extend(
                        total
                            .filter(|it| best.get(&to).is_none_or(|old| it < old))
                            .map(|it| (to, it)),
                    );
                }
            }
        }
        let path = grid.path((0, 0), (5, 5)).diagonals().cost(cost).find();
        let total = path.map(|path| path.windows(2).map(|it| step(it[0], it[1]).unwrap()).sum());
        prop_assert_eq!(total, best.get(&(5, 5)).copied());
        Ok(())
    });
    outcome.unwrap();
}

#[tokio::test]
async fn a_maps_path_avoids_every_layers_walls_and_steps_between_touching_cells() -> Outcome {
    let layers = layer("floor", "", &["111"; 3]) + &layer("Walls", "", &["010", "010", "000"]);
    for (kind, expected) in [
        (r#""orthogonal""#, vec![(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)]),
        (
            r#""hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="8""#,
            vec![(0, 0), (0, 1), (1, 2), (2, 2), (2, 1), (2, 0)],
        ),
    ] {
        let (mut game, _) =
            open(&[("a.tmx", &tmx((3, 3), &layers).replace(r#""orthogonal""#, kind))], |it| it)
                .await?;
        assert_eq!(
            with_map(&mut game, |map| map.path("floor", (0, 0), (2, 0)).find()).await?,
            Some(expected)
        );
    }
    Ok(())
}
