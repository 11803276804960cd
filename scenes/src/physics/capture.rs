//! Physics in a save, twice: the components always load, and rapier's own state, where it can be
//! trusted, makes the game go on bit for bit. A rebuild from the components diverges in one step.

use greenroom_protocol::{
    ExactPhysics,
    value::{self, Json, Tape, ValueError},
};

use super::{
    Physics,
    link::{Sim, parts},
};
use crate::world::World;

/// Raise this with any change to what `Sim` holds.
const LAYOUT: u32 = 3;

impl Physics {
    /// None if the scene has never had a body or a collider.
    pub(crate) fn exact(&self, world: &World) -> Result<Option<ExactPhysics>, ValueError> {
        let Some(sim) = &self.sim else { return Ok(None) };
        let bytes = postcard::to_stdvec(sim).map_err(ValueError::new)?;
        Ok(Some(ExactPhysics { version: version(), components: self.fingerprint(world)?, bytes }))
    }

    /// Reads a scene's entry, once its world is back. If it cannot be exact, it returns why.
    pub(crate) fn read(
        &mut self,
        scene: &Json,
        world: &mut World,
    ) -> Result<Option<&'static str>, ValueError> {
        self.state = value::field(scene, "physics")?;
        let fingerprint = self.fingerprint(world)?;
        let has_parts = parts(world).next().is_some();
        let sim = match scene.get("exact_physics").map(ExactPhysics::from_json) {
            None if !has_parts => return Ok(None),
            None => Err("is missing"),
            Some(None) => Err("is damaged"),
            Some(Some(exact)) if exact.version != version() => Err("is from another version"),
            Some(Some(exact)) if exact.components != fingerprint => {
                Err("no longer matches the components")
            }
            Some(Some(exact)) => postcard::from_bytes(&exact.bytes).map_err(|_| "is damaged"),
        };
        let inexact = sim.as_ref().err().copied();
        self.sim = Some(Box::new(sim.unwrap_or_else(|_| self.rebuilt(world))));
        Ok(inexact)
    }

    /// The next sync fills it. Contacts are kept, so that none begins twice, and checked again.
    fn rebuilt(&mut self, world: &World) -> Sim {
        let state = &mut self.state;
        state.touching.retain(|&(a, b)| world.is_alive(a) && world.is_alive(b));
        state.joints.retain(|_, joined| joined.entities.iter().all(|&it| world.is_alive(it)));
        let mut sim = Sim::new(self.step);
        sim.recheck.extend(state.touching.iter().map(|&(entity, _)| entity));
        sim
    }

    /// A hash of all that rapier's state was made from.
    fn fingerprint(&self, world: &World) -> Result<u64, ValueError> {
        let mut tape = Tape::default();
        tape.list(|tape| {
            tape.write(&(self.step, &self.state))?;
            parts(world).try_for_each(|parts| tape.write(&parts))
        })?;
        Ok(tape.digest())
    }
}

fn version() -> String {
    format!("rapier2d {}, layout {LAYOUT}", rapier2d::VERSION)
}
