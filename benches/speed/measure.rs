//! Clocks, memory, and the table's rows.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::client::Client;

pub fn foil(folder: &Path, args: &[&str]) -> Command {
    let binary = std::env::var_os("FOIL").unwrap_or_else(|| OsString::from(env!("CARGO_BIN_EXE_foil")));
    let mut command = Command::new(binary);
    command.current_dir(folder).args(args);
    command
}

pub fn server() -> Client {
    let mut client = Client::through(&mut foil(Path::new("."), &["lsp"]));
    client.initialize(json!({"capabilities": crate::client::usual_capabilities()}));
    client
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The least of up to five tries, and of fewer once they have taken a second.
pub fn best(mut attempt: impl FnMut() -> f64) -> f64 {
    let start = Instant::now();
    let first = attempt();
    (1..5).map_while(|_| (start.elapsed().as_secs() < 1).then(&mut attempt)).fold(first, f64::min)
}

pub fn percentile_95(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) * 95 / 100]
}

/// The output of a process that must succeed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The whole process, loading included.
pub fn time(command: &mut Command) -> f64 {
    best(|| seconds(|| _ = output(command)))
}

/// Seconds, and the most bytes held at once.
pub fn time_and_peak(command: &mut Command) -> (f64, Option<f64>) {
    let start = Instant::now();
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = None;
    loop {
        peak = memory(process.id(), "VmHWM").or(peak);
        if let Some(status) = process.try_wait().unwrap() {
            assert!(status.success(), "{command:?}");
            return (start.elapsed().as_secs_f64(), peak);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// In bytes. Only Linux tells.
pub fn memory(process: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find(|line| line.starts_with(field))?.split_whitespace().nth(1)?;
    Some(kilobytes.parse::<f64>().ok()? * 1024.0)
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.2} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

pub fn ratio(first: f64, second: f64) -> String {
    format!("{} / {} = {:.1}×", duration(first), duration(second), first / second)
}

pub fn row(work: &str, measured: &str, target: &str, is_met: bool) {
    println!("  {work:<44} {measured:<34} {target:<26} {}", if is_met { "met" } else { "MISSED" });
}

/// A row without a target.
pub fn figure(work: &str, measured: &str) {
    println!("  {work:<44} {measured}");
}

/// Times work at `size` and at ten times that. Sorting and caches make linear work a little more than 10×.
pub fn growth(work: &str, size: usize, time_at: impl Fn(usize) -> f64) {
    let (usual, large) = (time_at(size), time_at(size * 10));
    row(&format!("{work}: {} / {size}", size * 10), &ratio(large, usual), "at most 15×", large <= 15.0 * usual);
}
