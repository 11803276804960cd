//! Parents and children.

use std::f32::consts::FRAC_PI_2;

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, assert_fails};

/// Returns a game and the chain root > player > sword. The three are spawned in the opposite order,
/// so that the tree's order is not the order of spawning.
async fn game_with_tree() -> Result<(Harness, [Entity; 3]), Error> {
    let mut game = Harness::new().await?;
    let mut ids = [Entity::DANGLING; 3];
    for (index, name) in ["root", "player", "sword"].into_iter().enumerate().rev() {
        ids[index] = game.spawn(name, (Transform::at(100.0, 0.0), square(), game.tracer())).await?;
    }
    game.cx(move |cx| [1, 2].map(|index| cx.world.set_parent(ids[index], ids[index - 1]))).await?;
    Ok((game, ids))
}

#[tokio::test]
async fn updates_run_down_the_tree_branch_by_branch() -> Outcome {
    let (mut game, [root, ..]) = game_with_tree().await?;
    let pet = game.spawn("pet", (game.tracer(),)).await?;
    game.cx(move |cx| cx.world.set_parent(pet, root)).await?;
    assert_eq!(game.run_tenths(1).await?, ["update root update player update sword update pet"]);
    Ok(())
}

#[tokio::test]
async fn cleanups_run_children_first_when_the_root_or_the_scene_ends() -> Outcome {
    let endings: [fn(&mut Cx, Entity); 2] =
        [|cx, root| cx.world.destroy(root), |cx, _| _ = cx.stack.go(Menu)];
    for end in endings {
        let (mut game, [root, ..]) = game_with_tree().await?;
        game.cx(move |cx| end(cx, root)).await?;
        assert_eq!(game.take_log(), ["cleanup sword", "cleanup player", "cleanup root"]);
    }
    Ok(())
}

#[tokio::test]
async fn a_dying_child_can_still_read_its_dying_parent() -> Outcome {
    let (mut game, [root, _, sword]) = game_with_tree().await?;
    game.cx(move |cx| {
        cx.events.listen_on(sword, move |cx, _: &Destroyed| {
            let holder = name(cx, cx.world.parent(sword).unwrap());
            let x = cx.world.world_transform(sword).unwrap().pos.x;
            cx.events.emit(note(format!("dropped by {holder} at {x}")));
        });
        cx.world.destroy(root);
    })
    .await?;
    assert_eq!(game.take_log().last().unwrap(), "dropped by player at 300");
    Ok(())
}

#[tokio::test]
async fn position_rotation_and_scale_are_inherited() -> Outcome {
    let (mut game, [root, _, sword]) = game_with_tree().await?;
    let turned = Transform::at(100.0, 50.0).rotated(FRAC_PI_2).scaled(2.0);
    assert_at(turned.forward(), Vec2::Y);
    game.cx(move |cx| cx.world.insert(root, turned)).await?;

    let placed = game.cx(move |cx| cx.world.world_transform(sword)).await?.unwrap();
    assert_at(placed.pos, vec2(100.0, 450.0));
    assert_eq!((placed.rotation, placed.scale), (FRAC_PI_2, Vec2::splat(2.0)));
    assert_at(game.bounds()[0].center(), placed.pos);
    assert_at(game.bounds()[0].size(), Vec2::splat(40.0));
    Ok(())
}

#[tokio::test]
async fn hiding_a_parent_hides_its_descendants_but_they_still_update() -> Outcome {
    let (mut game, [_, player, _]) = game_with_tree().await?;
    game.cx(move |cx| cx.world.insert(player, Hidden)).await?;
    assert_eq!(game.run_frame(0.1).await?.len(), 3);
    assert_eq!(game.bounds(), [Rect::new(90.0, -10.0, 20.0, 20.0)]);
    game.cx(move |cx| cx.world.remove::<Hidden>(player)).await?;
    assert_eq!(game.drawn().len(), 3);
    Ok(())
}

#[tokio::test]
async fn pausing_a_parent_holds_its_descendants_which_are_still_drawn() -> Outcome {
    let (mut game, [root, player, sword]) = game_with_tree().await?;
    game.cx(move |cx| [root, sword].map(|entity| cx.world.set_paused(entity, true))).await?;
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    assert_eq!(game.drawn().len(), 3);
    game.cx(move |cx| {
        assert_eq!((cx.world.is_paused(player), cx.effective_scale(player)), (true, Some(0.0)));
        cx.events.emit_on(player, note("heard"));
        cx.world.set_paused(root, false);
    })
    .await?;
    assert_eq!(game.run_frame(0.1).await?, ["player: heard", "update root", "update player"]);
    Ok(())
}

#[tokio::test]
async fn a_detached_child_stays_in_place_wakes_and_outlives_its_parent() -> Outcome {
    let (mut game, [root, player, sword]) = game_with_tree().await?;
    game.cx(move |cx| {
        cx.world.set_paused(root, true);
        cx.world.clear_parent(sword);
        assert_eq!((cx.world.parent(sword), cx.world.children(player)), (None, vec![]));
        cx.world.destroy(root);
    })
    .await?;
    assert_eq!(game.run_frame(0.1).await?, ["cleanup player", "cleanup root", "update sword"]);
    assert_at(game.bounds()[0].center(), vec2(300.0, 0.0));
    Ok(())
}

#[tokio::test]
async fn a_child_has_one_parent_and_leaves_its_list_when_destroyed() -> Outcome {
    let (mut game, [root, player, sword]) = game_with_tree().await?;
    game.cx(move |cx| {
        cx.world.set_parent(sword, root);
        assert_eq!(cx.world.children(root), [player, sword]);
        cx.world.destroy(player);
        assert_eq!(cx.world.children(root), [sword]);
    })
    .await
}

#[tokio::test]
async fn a_parent_cycle_is_a_fault_and_changes_nothing() -> Outcome {
    for depth in 0..3 {
        let (mut game, ids) = game_with_tree().await?;
        let result = game.cx(move |cx| cx.world.set_parent(ids[0], ids[depth])).await;
        assert_fails(result, &["own ancestor", file!()]);
        assert_eq!(game.run_tenths(1).await?, ["update root update player update sword"]);
    }
    Ok(())
}

#[tokio::test]
async fn a_very_deep_chain_is_drawn_and_destroyed() -> Outcome {
    let mut game = Harness::new().await?;
    let root = game.spawn("root", ()).await?;
    game.cx(move |cx| {
        let tip = (0..30_000).fold(root, |parent, _| {
            let link = cx.world.spawn(());
            cx.world.set_parent(link, parent);
            link
        });
        cx.world.insert(tip, square());
    })
    .await?;
    assert_eq!(game.drawn().len(), 1);
    game.cx(move |cx| cx.world.destroy(root)).await?;
    game.cx(|cx| assert!(cx.world.is_empty())).await
}

#[tokio::test]
async fn a_parents_time_scale_is_its_own() -> Outcome {
    let (mut game, [root, player, _]) = game_with_tree().await?;
    game.cx(move |cx| cx.world.set_time_scale(root, 0.5)).await?;
    game.cx(move |cx| assert_eq!(cx.effective_scale(player), Some(1.0))).await
}
