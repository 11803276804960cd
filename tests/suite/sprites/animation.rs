//! Sprite-sheet animation: loops, single plays, and time scales.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{InScene, Log, Outcome};

async fn game_playing(clip: Animation) -> Result<(Headless, Entity), Error> {
    let mut game = start().await?;
    let entity = game.spawn(|cx| (MIDDLE, cell(cx, 0), clip)).await?;
    Ok((game, entity))
}

async fn current_cell(game: &mut Headless, entity: Entity) -> Result<u32, Error> {
    Ok(game.read::<Animation>(entity).await?.cell())
}

#[tokio::test]
async fn a_loop_shows_each_cell_for_the_same_frames_and_never_drifts() -> Outcome {
    let cells = [5, 1, 3];
    let (mut game, _) = game_playing(Animation::new(cells, 12.0)).await?;
    for frame in 1..=600 {
        assert_eq!(game.next_draw_list().await?[0].source, cell_rect(cells[frame / 5 % 3]));
    }
    Ok(())
}

#[tokio::test]
async fn a_single_play_ends_once_after_its_last_cell_and_stays_there() -> Outcome {
    let (mut game, entity) = game_playing(Animation::new(1..4, 10.0).once()).await?;
    let log = Log::default();
    log_events(&mut game, entity, &log, |_: &AnimationEnded| "end".into()).await?;
    for _ in 0..2 {
        for (frames, ends) in [(17, 0), (1, 1), (30, 0)] {
            game.step(frames).await?;
            assert_eq!((log.take().len(), game.drawn()[0].source), (ends, cell_rect(3)));
        }
        assert!(game.read::<Animation>(entity).await?.has_ended());
        game.edit(entity, Animation::restart).await?;
    }
    Ok(())
}

#[tokio::test]
async fn asking_for_the_clip_that_plays_does_not_restart_it() -> Outcome {
    let mut game = start().await?;
    let hero = game.spawn(|cx| (MIDDLE, cell(cx, 0))).await?;
    let steps = [(0..4, 10.0, 13, 2), (0..4, 20.0, 2, 3), (4..6, 10.0, 5, 4), (0..4, 10.0, 1, 0)];
    for (cells, rate, frames, expected) in steps {
        for _ in 0..frames {
            let clip = Animation::new(cells.clone(), rate);
            game.cx(move |cx| cx.animate(hero, clip)).await?;
            game.step(1).await?;
        }
        assert_eq!(current_cell(&mut game, hero).await?, expected);
    }
    Ok(())
}

#[tokio::test]
async fn animation_and_particles_follow_exceptions_own_scales_and_a_parents_pause() -> Outcome {
    let mut game = start().await?;
    let counting = |_: &mut Cx| (Animation::new(0..1000, 100.0), Emitter::new(100.0));
    let (hero, other) = (game.spawn(counting).await?, game.spawn(counting).await?);
    let parent = game.spawn(|_| (MIDDLE,)).await?;
    game.cx(move |cx| {
        cx.time.effect().except(hero).scale_by(0.5);
        cx.world.set_time_scale(hero, 2.0);
        cx.world.set_parent(other, parent);
    })
    .await?;
    for (paused, expected) in [(false, [20, 5]), (true, [40, 5]), (false, [60, 10])] {
        game.cx(move |cx| cx.world.set_paused(parent, paused)).await?;
        game.step_by(0.1).await?;
        for (entity, hundredths) in [hero, other].into_iter().zip(expected) {
            assert_eq!(current_cell(&mut game, entity).await?, hundredths);
            let count = game.read::<Emitter>(entity).await?.count();
            assert!(hundredths > 50 || count == hundredths as usize, "{count} of {hundredths}");
        }
    }
    Ok(())
}
