//! Physics in a save, twice: the components always load, and rapier's own state, where it can be
//! trusted, makes the game go on bit for bit. A rebuild from the components diverges in one step.

use greenroom_protocol::{
    ExactPhysics,
    value::{self, Json, ValueError},
};
use postcard::ser_flavors::Flavor;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Physics, layout4, sim::Sim, sync::parts};
use crate::world::World;

/// Raise this with any change to what `Sim` holds, or to its fingerprint.
const LAYOUT: u32 = 5;

impl Physics {
    /// None if the scene has never had a body or a collider.
    pub(crate) fn save_exact(
        &self,
        world: &World,
        mut room: Vec<u8>,
    ) -> Result<Option<ExactPhysics>, ValueError> {
        let Some(sim) = &self.sim else { return Ok(None) };
        room.clear();
        let bytes = Bytes(room).with(sim)?.0;
        Ok(Some(ExactPhysics {
            version: version(LAYOUT),
            components: self.fingerprint(world)?,
            bytes,
        }))
    }

    /// Reads a scene's entry, once its world is back. If it cannot be exact, it returns why.
    pub(crate) fn load(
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
            Some(Some(exact)) if ![4, LAYOUT].map(version).contains(&exact.version) => {
                Err("is from another version")
            }
            Some(Some(exact)) if exact.components != fingerprint => {
                Err("no longer matches the components")
            }
            Some(Some(exact)) => decode(&exact).map_err(|_| "is damaged"),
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
        let state = Bytes::default().with(&(self.step, &self.state))?;
        Ok(xxh3_64(&parts(world).try_fold(state, |bytes, parts| bytes.with(&parts))?.0))
    }
}

/// Where postcard writes. Its own `Vec` calls `memcpy` for each integer, and most are a byte or two.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn with(self, value: &impl Serialize) -> Result<Self, ValueError> {
        postcard::serialize_with_flavor(value, self).map_err(ValueError::new)
    }
}

impl Flavor for Bytes {
    type Output = Self;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [byte] => self.0.push(byte),
            [first, second] => self.0.extend_from_slice(&[first, second]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Self> {
        Ok(self)
    }
}

fn decode(exact: &ExactPhysics) -> postcard::Result<Sim> {
    if exact.version == version(4) {
        return layout4::read(&exact.bytes);
    }
    let mut sim: Sim = postcard::from_bytes(&exact.bytes)?;
    sim.update_surfaces(&Vec::from_iter(sim.links().map(|link| link.entity)));
    Ok(sim)
}

fn version(layout: u32) -> String {
    format!("rapier2d {}, layout {layout}", rapier2d::VERSION)
}
