//! Empty: Cargo needs a target before it will fetch dependencies.
