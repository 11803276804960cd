//! Telling beforehand whether physics would leave an entity out.

use hecs::EntityBuilder;

use super::{Body, Collider, error::ComponentError};

/// Fails if a `Body` or a `Collider` among these components cannot be simulated.
pub(crate) fn check_components(components: &EntityBuilder) -> Result<(), String> {
    let body = components.get::<&Body>().and_then(Body::validation_error).map(ComponentError::from);
    let problem = body.or_else(|| components.get::<&Collider>()?.geometry().err());
    problem.map_or(Ok(()), |it| Err(format!("Physics leaves out what {it}. {}", it.remedy)))
}
