//! Finds the user of a TCP socket on this machine, in the lists under `/proc/net`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};

/// The user whose socket is at `client` and is connected to `server`, if that is certain.
pub(super) fn user_of(client: SocketAddr, server: Option<SocketAddr>) -> Option<u32> {
    // An IPv6 socket can also reach an IPv4 address.
    let lists = ["/proc/self/net/tcp", "/proc/self/net/tcp6"].into_iter();
    let files = lists.filter_map(|path| File::open(path).ok());
    let lines = files.flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
    find_user(lines, client, server)
}

fn find_user(
    lines: impl Iterator<Item = String>,
    client: SocketAddr,
    server: Option<SocketAddr>,
) -> Option<u32> {
    const LISTENING: &str = "0A";
    let is_at = |text: &str, wanted: SocketAddr| {
        parse_address(text) == Some((wanted.ip().to_canonical(), wanted.port()))
    };
    let port = format!(":{:04X} ", client.port());
    let mut users = lines
        .filter(|line| line.contains(&port))
        .filter_map(|line| {
            let fields: Vec<&str> = line.split_ascii_whitespace().collect();
            let [_, local, remote, state, _, _, _, user, _, inode, ..] = fields[..] else {
                return None;
            };
            // A socket that its process has closed has no inode, and may be listed as root's.
            let is_open = inode != "0" && state != LISTENING;
            let matches = is_at(local, client) && server.is_none_or(|server| is_at(remote, server));
            (is_open && matches).then(|| user.parse::<u32>().ok())?
        });
    let first = users.next()?;
    // Sockets that are connected to different servers can have the same address.
    (server.is_some() || users.all(|user| user == first)).then_some(first)
}

/// Reads `0100007F:1D28`. The address is written as words of 32 bits, in the machine's byte order.
fn parse_address(text: &str) -> Option<(IpAddr, u16)> {
    let (words, port) = text.split_once(':')?;
    let mut bytes = Vec::new();
    for start in (0..words.len()).step_by(8) {
        let word = u32::from_str_radix(words.get(start..start + 8)?, 16).ok()?;
        bytes.extend(word.to_ne_bytes());
    }
    let address = match <[u8; 4]>::try_from(&bytes[..]) {
        Ok(short) => IpAddr::from(short),
        Err(_) => IpAddr::from(<[u8; 16]>::try_from(&bytes[..]).ok()?),
    };
    Some((address.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::*;

    #[test]
    fn only_the_clients_own_open_socket_names_its_user() {
        const V4: &str = "0100007F";
        const MAPPED: &str = "0000000000000000FFFF00000100007F";
        let line = |host: &str, from: u16, to: u16, user: u32, inode: u32| {
            format!("0: {host}:{from:04X} {host}:{to:04X} 01 0:0 00:0 0 {user} 0 {inode} 1")
        };
        let at = |port| SocketAddr::from(([127, 0, 0, 1], port));
        let find = |lines: &[&String], server: Option<u16>| {
            find_user(lines.iter().copied().cloned(), at(5000), server.map(at))
        };
        let (servers_end, closed) = (line(V4, 80, 5000, 1, 7), line(V4, 5000, 80, 0, 0));
        let (elsewhere, own) = (line(V4, 5000, 81, 1, 8), line(MAPPED, 5000, 80, 2, 9));
        assert_eq!(find(&[&servers_end, &elsewhere, &own], Some(80)), Some(2));
        assert_eq!(find(&[&servers_end, &elsewhere, &closed], Some(80)), None);
        assert_eq!(find(&[&servers_end, &own], None), Some(2));
        assert_eq!(find(&[&elsewhere, &own], None), None);
    }
}
