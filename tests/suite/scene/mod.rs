//! Time, timers, entities, events and the camera: what lies inside one scene.
