//! Bad numbers, dead entities and stale ids cause a fault or do nothing, and other bodies keep
//! moving.

use greenroom::prelude::*;

use super::harness::{FLOOR, Lab, PhysicsHarness, assert_at, ball, cube, floor, moving};
use crate::support::{Outcome, assert_near, game};

/// Passes the number to a physics call or component that concerns the entity.
type Call = fn(&mut Cx, Entity, f32);

const ALWAYS_BAD: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN];
const EXTREME: [f32; 4] = [1.0e9, 1.0e-9, 1.0e6, 0.02];

fn body(cx: &mut Cx, entity: Entity) -> &mut Body {
    cx.world.get_mut(entity).unwrap()
}

fn change_body(cx: &mut Cx, entity: Entity, f: impl FnOnce(Body) -> Body) {
    *body(cx, entity) = f(*body(cx, entity));
}

fn join_to_post(cx: &mut Cx, entity: Entity, joint: Joint) {
    let post = cx.world.spawn((Body::fixed(),));
    cx.physics.join(entity, post, joint);
}

const SIGNED: [Call; 12] = [
    |cx, entity, x| cx.world.insert(entity, Transform::at(x, 0.0)),
    |cx, entity, x| cx.world.insert(entity, Transform::default().rotated(x)),
    |cx, entity, x| body(cx, entity).velocity.x = x,
    |cx, entity, x| body(cx, entity).velocity.y = x,
    |cx, entity, x| body(cx, entity).spin = x,
    |cx, entity, x| change_body(cx, entity, |body| body.gravity_scale(x)),
    |cx, entity, x| cx.world.insert(entity, Collider::circle(5.0).offset(x, 0.0)),
    |cx, entity, x| {
        cx.world.insert(entity, Collider::polygon([Vec2::X * 9.0, Vec2::Y * 9.0, Vec2::splat(x)]))
    },
    |cx, entity, x| cx.physics.apply_force(entity, vec2(x, 0.0)),
    |cx, entity, x| cx.physics.apply_torque(entity, x),
    |cx, entity, x| cx.physics.apply_impulse(entity, vec2(0.0, x)),
    |cx, entity, x| join_to_post(cx, entity, Joint::revolute(vec2(x, 0.0))),
];

const NOT_NEGATIVE: [Call; 9] = [
    |cx, entity, x| change_body(cx, entity, |body| body.damping(x)),
    |cx, entity, x| change_body(cx, entity, |body| body.spin_damping(x)),
    |cx, entity, x| cx.world.insert(entity, Body::character().max_slope(x).moving(Vec2::X)),
    |cx, entity, x| cx.world.insert(entity, Body::character().step_height(x).moving(Vec2::X)),
    |cx, entity, x| cx.world.insert(entity, Collider::circle(10.0).friction(x)),
    |cx, entity, x| cx.world.insert(entity, Collider::circle(10.0).bounce(x)),
    |cx, entity, x| join_to_post(cx, entity, Joint::spring(x, 1.0, 1.0)),
    |cx, entity, x| join_to_post(cx, entity, Joint::spring(1.0, x, 1.0)),
    |cx, entity, x| join_to_post(cx, entity, Joint::spring(1.0, 1.0, x)),
];

const POSITIVE: [Call; 4] = [
    |cx, entity, x| change_body(cx, entity, |body| body.mass(x)),
    |cx, entity, x| cx.world.insert(entity, Collider::rect(x, 5.0)),
    |cx, entity, x| cx.world.insert(entity, Collider::circle(x)),
    |cx, entity, x| cx.world.insert(entity, Collider::capsule(5.0, x)),
];

/// Calls `f` on a body of this kind that stands on a floor, and checks that another body is not
/// disturbed. Returns the faults, and the text by which a fault would name the entity.
async fn faults_after(
    kind: Body,
    f: impl FnOnce(&mut Cx, Entity) + Send + 'static,
) -> Result<(Vec<Fault>, String), Error> {
    let mut game = game().collect_faults().headless(Lab::default()).await?;
    game.spawn(floor()).await?;
    let entity = game.spawn(cube(0.0, FLOOR - 10.5, kind)).await?;
    let (at, body, collider) = ball(0.0, 0.0, moving(60.0, 0.0).gravity_scale(0.0));
    let other = game.spawn((at, body, collider.hits(0))).await?;
    game.step(3).await?;
    game.with_cx(move |cx| f(cx, entity)).await?;
    game.step(7).await?;
    assert_at(game.pos(other).await?, vec2(10.0, 0.0), 0.001);
    let faults = game.take_faults();
    assert!(faults.iter().all(|fault| fault.kind != FaultKind::Panic), "{faults:?}");
    Ok((faults, format!("{entity:?}")))
}

async fn assert_fault_names_entity(
    kind: Body,
    f: impl FnOnce(&mut Cx, Entity) + Send + 'static,
) -> Outcome {
    let (faults, name) = faults_after(kind, f).await?;
    assert!(!faults.is_empty() && faults.iter().all(|it| it.message.contains(&name)), "{faults:?}");
    Ok(())
}

#[tokio::test]
async fn a_bad_number_is_a_fault_that_names_the_entity_and_an_extreme_one_is_harmless() -> Outcome {
    let groups: [(&[Call], &[f32], &[f32]); 3] = [
        (&SIGNED, &[], &[0.0, -1.0e9]),
        (&NOT_NEGATIVE, &[-1.0], &[0.0]),
        (&POSITIVE, &[-1.0, 0.0], &[]),
    ];
    for kind in [Body::dynamic(), Body::kinematic(), Body::character(), Body::fixed()] {
        for (calls, also_bad, also_extreme) in groups {
            for &call in calls {
                for &x in ALWAYS_BAD.iter().chain(also_bad) {
                    assert_fault_names_entity(kind, move |cx, entity| call(cx, entity, x)).await?;
                }
                for &x in EXTREME.iter().chain(also_extreme) {
                    faults_after(kind, move |cx, entity| call(cx, entity, x)).await?;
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
        assert_fault_names_entity(Body::dynamic(), |cx, entity| {
            cx.world.insert(entity, Collider::polygon(points))
        })
        .await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_bad_number_in_a_query_gravity_or_a_teleport_is_one_fault() -> Outcome {
    let calls: [Call; 7] = [
        |cx, _, x| cx.physics.set_gravity(vec2(0.0, x)),
        |cx, entity, x| cx.world.teleport(entity, vec2(x, 0.0)),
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
    for call in calls {
        for x in ALWAYS_BAD {
            let (faults, _) =
                faults_after(Body::character(), move |cx, entity| call(cx, entity, x)).await?;
            assert_eq!(faults.len(), 1, "{x}: {faults:?}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_dead_entity_is_a_fault_to_push_or_join_and_nothing_to_ask_about() -> Outcome {
    let calls: [Call; 5] = [
        |cx, entity, x| cx.physics.apply_force(entity, Vec2::splat(x)),
        |cx, entity, x| cx.physics.apply_torque(entity, x),
        |cx, entity, x| cx.physics.apply_impulse(entity, Vec2::splat(x)),
        |cx, entity, x| cx.world.teleport(entity, Vec2::splat(x)),
        |cx, entity, _| join_to_post(cx, entity, Joint::fixed()),
    ];
    for call in calls {
        let mut game = game().collect_faults().headless(Lab::default()).await?;
        let dead = game.spawn(ball(0.0, 0.0, Body::dynamic())).await?;
        game.with_cx(move |cx| cx.world.destroy(dead)).await?;
        let reused_slot = game.spawn(ball(0.0, 0.0, Body::dynamic().gravity_scale(0.0))).await?;
        game.with_cx(move |cx| {
            call(cx, dead, 99.0);
            assert_eq!((cx.physics.ground(dead), cx.physics.contacts(dead).count()), (None, 0));
            assert_eq!(cx.physics.probe().except(dead).at(Vec2::ZERO), [reused_slot]);
            cx.physics.unjoin(JointId::default());
        })
        .await?;
        game.step(5).await?;
        let [fault] = &game.take_faults()[..] else { panic!("expected one fault") };
        assert!(fault.kind == FaultKind::Misuse && fault.message.contains(&format!("{dead:?}")));
        assert_eq!(game.get::<Transform>(reused_slot).await?, Transform::default());
    }
    Ok(())
}

#[tokio::test]
async fn joining_an_entity_to_itself_or_one_with_no_body_is_a_fault() -> Outcome {
    assert_fault_names_entity(Body::dynamic(), |cx, entity| {
        _ = cx.physics.join(entity, entity, Joint::fixed())
    })
    .await?;
    assert_fault_names_entity(Body::dynamic(), |cx, entity| {
        _ = (cx.world.remove::<Body>(entity), cx.world.remove::<Collider>(entity));
        join_to_post(cx, entity, Joint::fixed());
    })
    .await?;
    Ok(())
}

#[tokio::test]
async fn a_body_is_named_once_and_comes_back_when_it_is_mended() -> Outcome {
    let mut game = game().collect_faults().headless(Lab::default()).await?;
    let entity = game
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
    game.edit(entity, |body| *body = moving(60.0, 0.0)).await?;
    game.step(30).await?;
    assert_near(game.pos(entity).await?.x, 30.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn a_huge_time_scale_is_a_limit_and_not_a_hang() -> Outcome {
    let mut game = game().collect_faults().headless(Lab::default()).await?;
    game.spawn(ball(0.0, 0.0, Body::dynamic())).await?;
    game.set_time_scale(f32::MAX).await?;
    game.step(3).await?;
    assert_eq!(game.take_faults().iter().map(|it| it.kind).collect::<Vec<_>>(), [FaultKind::Limit]);
    Ok(())
}
