//! Saving and loading rapier's state.
//!
//! A save holds physics twice. The components always load, but a simulation that is rebuilt from
//! them diverges in one step. So rapier's own state is saved too, and where it can be trusted, the
//! game goes on bit for bit.

mod layout4;

use greenroom_protocol::{
    ExactPhysics,
    value::{self, Json, ValueError},
};
use postcard::ser_flavors::Flavor;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Physics, simulation::Simulation, sync::physics_entities};
use crate::{util::helpers::join, world::World};

/// The version of the saved bytes. Raise it with any change to what `Simulation` holds, or to what
/// `fingerprint` hashes.
const LAYOUT: u32 = 5;

/// Fewer are written in less time than a helper thread takes to wake.
const FEWEST_OBJECTS_FOR_A_HELPER: usize = 200;

impl Physics {
    /// Serialises the simulation, reusing `buffer`, and runs `meanwhile`. Returns None if the scene
    /// has never had a body or a collider.
    pub(crate) fn save_exact(
        &self,
        world: &World,
        mut buffer: Vec<u8>,
        meanwhile: impl FnOnce() -> Result<(), ValueError>,
    ) -> Result<Option<ExactPhysics>, ValueError> {
        let Some(simulation) = &self.simulation else { return meanwhile().map(|()| None) };
        buffer.clear();
        let own = || meanwhile().and_then(|()| self.fingerprint(world));
        let write = || ByteBuffer(buffer).with(simulation);
        let (components, bytes) = match simulation.object_count < FEWEST_OBJECTS_FOR_A_HELPER {
            true => (own(), write()),
            false => join(own, write),
        };
        Ok(Some(ExactPhysics {
            version: version(LAYOUT),
            components: components?,
            bytes: bytes?.0,
        }))
    }

    /// Loads physics from a scene's entry in a save. The scene's world must be loaded first. If
    /// rapier's saved state cannot be used, physics is rebuilt from the components, and the result
    /// says why.
    pub(crate) fn load(
        &mut self,
        scene: &Json,
        world: &mut World,
    ) -> Result<Option<&'static str>, ValueError> {
        self.state = value::field(scene, "physics")?;
        let fingerprint = self.fingerprint(world)?;
        let has_parts = physics_entities(world).next().is_some();
        let simulation = match scene.get("exact_physics").map(ExactPhysics::from_json) {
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
        let inexact = simulation.as_ref().err().copied();
        self.simulation =
            Some(Box::new(simulation.unwrap_or_else(|_| self.empty_simulation(world))));
        Ok(inexact)
    }

    /// An empty simulation, which the next sync fills from the components. Saved contacts are kept,
    /// so that none begins twice, and the next step checks them again.
    fn empty_simulation(&mut self, world: &World) -> Simulation {
        let state = &mut self.state;
        state.touching.retain(|&(a, b)| world.is_alive(a) && world.is_alive(b));
        state.joints.retain(|_, record| record.entities.iter().all(|&it| world.is_alive(it)));
        let mut simulation = Simulation::new(self.step);
        simulation.recheck.extend(state.touching.iter().map(|&(entity, _)| entity));
        simulation
    }

    /// A hash of everything that rapier's state was built from, to detect a save whose components
    /// were edited or migrated.
    fn fingerprint(&self, world: &World) -> Result<u64, ValueError> {
        let state = ByteBuffer::default().with(&(self.step, &self.state))?;
        Ok(xxh3_64(&physics_entities(world).try_fold(state, |bytes, parts| bytes.with(&parts))?.0))
    }
}

/// An output buffer for postcard. It is faster than postcard's own `Vec` output, which calls
/// `memcpy` for each integer, though most are a byte or two.
#[derive(Default)]
struct ByteBuffer(Vec<u8>);

impl ByteBuffer {
    fn with(self, value: &impl Serialize) -> Result<Self, ValueError> {
        postcard::serialize_with_flavor(value, self).map_err(ValueError::new)
    }
}

impl Flavor for ByteBuffer {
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

fn decode(exact: &ExactPhysics) -> postcard::Result<Simulation> {
    if exact.version == version(4) {
        return layout4::read(&exact.bytes);
    }
    let mut simulation: Simulation = postcard::from_bytes(&exact.bytes)?;
    simulation.update_surfaces(&Vec::from_iter(simulation.objects().map(|object| object.entity)));
    Ok(simulation)
}

fn version(layout: u32) -> String {
    format!("rapier2d {}, layout {layout}", rapier2d::VERSION)
}
