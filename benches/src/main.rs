//! The benchmarks. Run them with `benches/compare`.

fn main() -> std::process::ExitCode {
    gemlock_benches::run()
}
