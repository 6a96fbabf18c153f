//! Empty: this crate only names the release of XKCP to fetch.
