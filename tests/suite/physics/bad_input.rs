//! Bad numbers, dead entities and stale ids: a fault or nothing, while other bodies go on.

use greenroom::prelude::*;

use super::lab::{FLOOR, InLab, Lab, assert_at, ball, cube, floor, moving};
use crate::support::{Outcome, assert_near, game};

/// Gives a number to something that concerns the entity.
type Use = fn(&mut Cx, Entity, f32);

const NEVER: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN];
const EXTREME: [f32; 4] = [1.0e9, 1.0e-9, 1.0e6, 0.02];

fn body(cx: &mut Cx, it: Entity) -> &mut Body {
    cx.world.get_mut(it).unwrap()
}

fn rebuild(cx: &mut Cx, it: Entity, f: impl FnOnce(Body) -> Body) {
    *body(cx, it) = f(*body(cx, it));
}

fn tie(cx: &mut Cx, it: Entity, joint: Joint) {
    let post = cx.world.spawn((Body::fixed(),));
    cx.physics.join(it, post, joint);
}

const SIGNED: [Use; 12] = [
    |cx, it, x| cx.world.insert(it, Transform::at(x, 0.0)),
    |cx, it, x| cx.world.insert(it, Transform::default().rotated(x)),
    |cx, it, x| body(cx, it).velocity.x = x,
    |cx, it, x| body(cx, it).velocity.y = x,
    |cx, it, x| body(cx, it).spin = x,
    |cx, it, x| rebuild(cx, it, |body| body.gravity_scale(x)),
    |cx, it, x| cx.world.insert(it, Collider::circle(5.0).offset(x, 0.0)),
    |cx, it, x| {
        cx.world.insert(it, Collider::polygon([Vec2::X * 9.0, Vec2::Y * 9.0, Vec2::splat(x)]))
    },
    |cx, it, x| cx.physics.apply_force(it, vec2(x, 0.0)),
    |cx, it, x| cx.physics.apply_torque(it, x),
    |cx, it, x| cx.physics.apply_impulse(it, vec2(0.0, x)),
    |cx, it, x| tie(cx, it, Joint::revolute(vec2(x, 0.0))),
];

const NOT_NEGATIVE: [Use; 9] = [
    |cx, it, x| rebuild(cx, it, |body| body.damping(x)),
    |cx, it, x| rebuild(cx, it, |body| body.spin_damping(x)),
    |cx, it, x| cx.world.insert(it, Body::character().max_slope(x).moving(Vec2::X)),
    |cx, it, x| cx.world.insert(it, Body::character().step_height(x).moving(Vec2::X)),
    |cx, it, x| cx.world.insert(it, Collider::circle(10.0).friction(x)),
    |cx, it, x| cx.world.insert(it, Collider::circle(10.0).bounce(x)),
    |cx, it, x| tie(cx, it, Joint::spring(x, 1.0, 1.0)),
    |cx, it, x| tie(cx, it, Joint::spring(1.0, x, 1.0)),
    |cx, it, x| tie(cx, it, Joint::spring(1.0, 1.0, x)),
];

const POSITIVE: [Use; 4] = [
    |cx, it, x| rebuild(cx, it, |body| body.mass(x)),
    |cx, it, x| cx.world.insert(it, Collider::rect(x, 5.0)),
    |cx, it, x| cx.world.insert(it, Collider::circle(x)),
    |cx, it, x| cx.world.insert(it, Collider::capsule(5.0, x)),
];

/// Does this to a body on a floor. Returns the faults, and how they would name it.
async fn faults(
    kind: Body,
    f: impl FnOnce(&mut Cx, Entity) + Send + 'static,
) -> Result<(Vec<Fault>, String), Error> {
    let mut game = game().collect_faults().headless(Lab::default()).await?;
    game.spawn(floor()).await?;
    let it = game.spawn(cube(0.0, FLOOR - 10.5, kind)).await?;
    let (at, body, collider) = ball(0.0, 0.0, moving(60.0, 0.0).gravity_scale(0.0));
    let other = game.spawn((at, body, collider.hits(0))).await?;
    game.step(3).await?;
    game.act(move |cx| f(cx, it)).await?;
    game.step(7).await?;
    assert_at(game.pos(other).await?, vec2(10.0, 0.0), 0.001);
    let faults = game.take_faults();
    assert!(faults.iter().all(|fault| fault.kind != FaultKind::Panic), "{faults:?}");
    Ok((faults, format!("{it:?}")))
}

async fn assert_named(kind: Body, f: impl FnOnce(&mut Cx, Entity) + Send + 'static) -> Outcome {
    let (faults, name) = faults(kind, f).await?;
    assert!(!faults.is_empty() && faults.iter().all(|it| it.message.contains(&name)), "{faults:?}");
    Ok(())
}

#[tokio::test]
async fn a_bad_number_is_a_fault_that_names_the_entity_and_an_extreme_one_is_harmless() -> Outcome {
    let groups: [(&[Use], &[f32], &[f32]); 3] = [
        (&SIGNED, &[], &[0.0, -1.0e9]),
        (&NOT_NEGATIVE, &[-1.0], &[0.0]),
        (&POSITIVE, &[-1.0, 0.0], &[]),
    ];
    for kind in [Body::dynamic(), Body::kinematic(), Body::character(), Body::fixed()] {
        for (uses, also_bad, also_extreme) in groups {
            for &give in uses {
                for &x in NEVER.iter().chain(also_bad) {
                    assert_named(kind, move |cx, it| give(cx, it, x)).await?;
                }
                for &x in EXTREME.iter().chain(also_extreme) {
                    faults(kind, move |cx, it| give(cx, it, x)).await?;
                }
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_polygon_that_is_flat_or_crosses_itself_is_a_fault() -> Outcome {
    let star = (0..5_u8).map(|at| Vec2::from_angle(f32::from(at) * 2.513) * 20.0).collect();
    let bow = vec![Vec2::ZERO, vec2(30.0, 30.0), vec2(30.0, 0.0), vec2(0.0, 10.0)];
    let line = vec![Vec2::ZERO, Vec2::X, Vec2::X * 9.0];
    for points in [vec![], vec![Vec2::ONE], vec![Vec2::ONE; 4], line, bow, star] {
        assert_named(Body::dynamic(), |cx, it| cx.world.insert(it, Collider::polygon(points)))
            .await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_bad_number_in_a_query_gravity_or_a_teleport_is_one_fault() -> Outcome {
    let uses: [Use; 7] = [
        |cx, _, x| cx.physics.set_gravity(vec2(0.0, x)),
        |cx, it, x| cx.world.teleport(it, vec2(x, 0.0)),
        |cx, _, x| assert_eq!(cx.physics.probe().ray(Vec2::ZERO, vec2(0.0, x)), None),
        |cx, _, x| assert_eq!(cx.physics.probe().at(vec2(x, 0.0)), []),
        |cx, _, x| assert_eq!(cx.physics.probe().overlapping(&Collider::circle(x), Vec2::ZERO), []),
        |cx, _, x| {
            assert_eq!(cx.physics.probe().cast(&Collider::rect(x, 1.0), Vec2::ZERO, Vec2::Y), None)
        },
        |cx, _, x| {
            assert_eq!(
                cx.physics.probe().cast(&Collider::circle(1.0), Vec2::splat(x), Vec2::Y),
                None
            )
        },
    ];
    for give in uses {
        for x in NEVER {
            let (faults, _) = faults(Body::character(), move |cx, it| give(cx, it, x)).await?;
            assert_eq!(faults.len(), 1, "{x}: {faults:?}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_dead_entity_is_a_fault_to_push_or_join_and_nothing_to_ask_about() -> Outcome {
    let uses: [Use; 5] = [
        |cx, it, x| cx.physics.apply_force(it, Vec2::splat(x)),
        |cx, it, x| cx.physics.apply_torque(it, x),
        |cx, it, x| cx.physics.apply_impulse(it, Vec2::splat(x)),
        |cx, it, x| cx.world.teleport(it, Vec2::splat(x)),
        |cx, it, _| tie(cx, it, Joint::fixed()),
    ];
    for give in uses {
        let mut game = game().collect_faults().headless(Lab::default()).await?;
        let dead = game.spawn(ball(0.0, 0.0, Body::dynamic())).await?;
        game.act(move |cx| cx.world.destroy(dead)).await?;
        let heir = game.spawn(ball(0.0, 0.0, Body::dynamic().gravity_scale(0.0))).await?;
        game.act(move |cx| {
            give(cx, dead, 99.0);
            assert_eq!((cx.physics.ground(dead), cx.physics.contacts(dead).count()), (None, 0));
            assert_eq!(cx.physics.probe().except(dead).at(Vec2::ZERO), [heir]);
            cx.physics.unjoin(JointId::default());
        })
        .await?;
        game.step(5).await?;
        let [fault] = &game.take_faults()[..] else { panic!("expected one fault") };
        assert!(fault.kind == FaultKind::Misuse && fault.message.contains(&format!("{dead:?}")));
        assert_eq!(game.get::<Transform>(heir).await?, Transform::default());
    }
    Ok(())
}

#[tokio::test]
async fn joining_an_entity_to_itself_or_one_with_no_body_is_a_fault() -> Outcome {
    assert_named(Body::dynamic(), |cx, it| _ = cx.physics.join(it, it, Joint::fixed())).await?;
    assert_named(Body::dynamic(), |cx, it| {
        _ = (cx.world.remove::<Body>(it), cx.world.remove::<Collider>(it));
        tie(cx, it, Joint::fixed());
    })
    .await?;
    Ok(())
}

#[tokio::test]
async fn a_body_is_named_once_and_comes_back_when_it_is_mended() -> Outcome {
    let mut game = game().collect_faults().headless(Lab::default()).await?;
    let it = game
        .spawn((
            Name::new("comet"),
            Transform::default(),
            Shape::circle(5.0),
            moving(f32::NAN, 0.0),
        ))
        .await?;
    game.step(30).await?;
    let [fault] = &game.take_faults()[..] else { panic!("expected one fault") };
    assert!(fault.message.contains("comet"), "{fault}");
    game.edit(it, |body| *body = moving(60.0, 0.0)).await?;
    game.step(30).await?;
    assert_near(game.pos(it).await?.x, 30.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn a_huge_time_scale_is_a_limit_and_not_a_hang() -> Outcome {
    let mut game = game().collect_faults().headless(Lab::default()).await?;
    game.spawn(ball(0.0, 0.0, Body::dynamic())).await?;
    game.scale(f32::MAX).await?;
    game.step(3).await?;
    assert_eq!(game.take_faults().iter().map(|it| it.kind).collect::<Vec<_>>(), [FaultKind::Limit]);
    Ok(())
}
