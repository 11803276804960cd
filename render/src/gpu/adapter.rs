//! Chooses a backend and an adapter: a real GPU on any backend before one that draws on the CPU.

use wgpu::{Backends, DeviceType, InstanceDescriptor, PowerPreference};

use crate::RenderError;

/// The backends that `WGPU_BACKEND` names, or all of them.
pub(crate) fn allowed_backends() -> Backends {
    Backends::from_env().unwrap_or(Backends::all())
}

/// Tries `connect` on Vulkan, Metal or DX12, and then on GL, until it gives a real GPU. Failing
/// that, the first adapter that draws on the CPU will do.
///
/// Each backend gets an instance of its own, so GL's driver is loaded only where it is needed.
pub(crate) fn best_backend<T>(
    allowed: Backends,
    mut connect: impl FnMut(InstanceDescriptor) -> Result<(T, DeviceType), RenderError>,
) -> Result<T, RenderError> {
    #[cfg(target_os = "linux")]
    super::wayland_log::silence_outside_a_session();
    let (mut software, mut causes) = (None, Vec::new());
    for tier in [Backends::PRIMARY, Backends::GL] {
        let backends = tier & allowed & wgpu::Instance::enabled_backend_features();
        if backends.is_empty() {
            continue;
        }
        let descriptor = InstanceDescriptor::new_without_display_handle_from_env();
        match connect(InstanceDescriptor { backends, ..descriptor }) {
            Ok((connected, DeviceType::Cpu)) => software = software.or(Some(connected)),
            Ok((connected, _)) => return Ok(connected),
            // A backend without a driver fails as early as making the surface.
            Err(RenderError::NoAdapter(cause) | RenderError::Surface(cause)) => causes.push(cause),
            Err(other) => return software.ok_or(other),
        }
    }
    if causes.is_empty() {
        causes.push("WGPU_BACKEND names no backend of this platform".to_owned());
    }
    software.ok_or_else(|| RenderError::NoAdapter(causes.join("; ")))
}

/// The adapter that the system lists first, or that `WGPU_POWER_PREF` asks for.
pub(crate) fn best_adapter(
    instance: &wgpu::Instance,
    compatible_surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, RenderError> {
    let request = |power_preference| {
        let options = wgpu::RequestAdapterOptions {
            power_preference,
            compatible_surface,
            ..Default::default()
        };
        pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| RenderError::NoAdapter(error.to_string()))
    };
    let first = request(PowerPreference::from_env().unwrap_or_default())?;
    match first.get_info().device_type {
        // wgpu puts such adapters last only when it is given a preference.
        DeviceType::Cpu => request(PowerPreference::LowPower),
        _ => Ok(first),
    }
}

// Only on Linux is wgpu certain to have both Vulkan and GL.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use DeviceType::{Cpu, DiscreteGpu, Other};

    use super::*;

    /// The backend that is chosen among these adapters, and how many backends were loaded.
    fn choose(vulkan: Option<DeviceType>, gl: Option<DeviceType>) -> (Option<&'static str>, u32) {
        let mut loaded = 0;
        let chosen = best_backend(Backends::all(), |descriptor| {
            loaded += 1;
            let (name, found) =
                if descriptor.backends == Backends::GL { ("gl", gl) } else { ("vulkan", vulkan) };
            found.map(|kind| (name, kind)).ok_or(RenderError::NoAdapter(String::new()))
        });
        (chosen.ok(), loaded)
    }

    #[test]
    fn gl_is_loaded_only_when_the_first_choice_has_no_real_gpu() {
        assert_eq!(choose(Some(DiscreteGpu), Some(Other)), (Some("vulkan"), 1));
        assert_eq!(choose(None, Some(Other)), (Some("gl"), 2));
        assert_eq!(choose(None, None), (None, 2));
    }

    #[test]
    fn an_adapter_on_the_cpu_is_taken_last() {
        assert_eq!(choose(Some(Cpu), Some(Other)).0, Some("gl"));
        assert_eq!(choose(Some(Cpu), Some(Cpu)).0, Some("vulkan"));
        assert_eq!(choose(Some(Cpu), None).0, Some("vulkan"));
        assert_eq!(choose(None, Some(Cpu)).0, Some("gl"));
    }
}
