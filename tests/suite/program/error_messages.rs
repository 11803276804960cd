//! The message and the exit code of a program that cannot run or that has a fault.

use super::{ARCADE, PROBE, Run, without_display, x11::Desktop};

/// Environment variables that allow only Vulkan, and leave it without a driver.
const NO_GPU: [(&str, &str); 3] = [
    ("WGPU_BACKEND", "vulkan"),
    ("VK_DRIVER_FILES", "none.json"),
    ("VK_ICD_FILENAMES", "none.json"),
];

#[tokio::test]
async fn with_no_display_one_message_gives_the_remedy() {
    Run::arcade("rally").assert_failed(1, &["cannot open a window", "DISPLAY", "--headless"]);
}

#[tokio::test]
async fn with_no_gpu_one_message_gives_the_remedy() {
    let desktop = Desktop::start();
    for (mut program, arguments) in [
        (without_display(ARCADE), "--headless --frames 1 --screenshot s.png"),
        (desktop.command(ARCADE), "--frames 1"),
    ] {
        let run = Run::of(program.envs(NO_GPU), arguments, "");
        run.assert_failed(1, &["graphics adapter", "mesa-vulkan-drivers"]);
    }
}

#[tokio::test]
async fn a_file_that_cannot_be_used_is_named() {
    for flag in ["--script", "--screenshot", "--report", "--trace"] {
        let run = Run::arcade(&format!("--headless --frames 1 {flag} missing/file"));
        run.assert_failed(1, &["missing/file"]);
    }
}

#[tokio::test]
async fn a_repeated_fault_reaches_stderr_and_the_report_once() {
    for tracing in ["", "--trace t.json", "--profile"] {
        let arguments =
            format!("--headless --frames 30 --script keys.txt --report r.json {tracing}");
        let run = Run::of(&mut without_display(PROBE), &arguments, "5 press M");
        let report = run.json("r.json");
        let [fault] = &report["faults"].as_array().unwrap()[..] else { panic!("{report}") };
        let fault = fault.as_str().unwrap();
        assert!(fault.contains("NaN") && fault.contains("probe/main.rs"), "{fault}");
        assert_eq!(run.stderr.matches(fault).count(), 1, "{}", run.stderr);
    }
}
