//! A proxy that learns which of four local servers is fastest, and goes round one that slows down or hangs.
//!
//! `cargo run --release -p sidelong-algorithms --example proxy`
//!
//! It starts the servers and its own clients, all on the loopback address. A request and a reply are a line each.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::{Service, ServiceSetting};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Each server's name, and the milliseconds that it takes at first.
const SERVERS: [(&str, u64); 4] = [("north", 14), ("east", 4), ("south", 9), ("west", 20)];
const TIMEOUT: Duration = Duration::from_millis(500);
/// What befalls which server, before which wave of requests: the milliseconds that it then takes.
const INCIDENTS: [(usize, &str, usize, u64); 3] =
    [(2, "east slows to 40 ms", 1, 40), (4, "south hangs", 2, 60_000), (6, "south recovers", 2, 9)];
const WAVES: usize = 9;
/// The requests of a wave, and the time between them. They come whether or not the last has been answered.
const REQUESTS: usize = 300;
const GAP: Duration = Duration::from_millis(2);

fn main() -> Result<()> {
    let delays = Arc::new(SERVERS.map(|(_, delay)| AtomicU64::new(delay)));
    let mut servers = Vec::new();
    for (server, (name, _)) in SERVERS.into_iter().enumerate() {
        let delays = delays.clone();
        servers.push(listen(move |_| {
            thread::sleep(Duration::from_millis(delays[server].load(Ordering::Relaxed)));
            Ok(name.into())
        })?);
    }

    let setting = ServiceSetting::new(SERVERS.map(|(name, _)| name))?.with_switching_cost(10.0)?;
    let setting = setting.with_losses(0.0..=milliseconds(TIMEOUT))?;
    let service = Arc::new(Service::new("scout", &Options::new(), setting, 7)?);
    let shared = service.clone();
    let proxy = listen(move |request| {
        let ticket = shared.choose()?;
        let start = Instant::now();
        let reply = ask(servers[ticket.action()], request, TIMEOUT);
        // A failure counts as the worst loss, however fast it came.
        let taken = if reply.is_ok() { start.elapsed() } else { TIMEOUT };
        shared.report(&ticket, &[(ticket.name(), milliseconds(taken))])?;
        Ok(reply.unwrap_or_else(|_| "failed".into()))
    })?;

    for wave in 0..WAVES {
        for (_, what, server, delay) in INCIDENTS.into_iter().filter(|incident| incident.0 == wave) {
            println!("{what}");
            delays[server].store(delay, Ordering::Relaxed);
        }
        let send = |_| {
            thread::sleep(GAP);
            thread::spawn(move || ask(proxy, "hello", 20 * TIMEOUT))
        };
        let mut replies = Vec::new();
        for client in Vec::from_iter((0..REQUESTS).map(send)) {
            replies.push(client.join().map_err(|_| "a client panicked")??);
        }
        let count = |name: &str| format!("{name} {:3}", replies.iter().filter(|reply| *reply == name).count());
        println!("{}   {}", SERVERS.map(|(name, _)| count(name)).join("   "), count("failed"));
    }
    for belief in service.beliefs() {
        if let Some((mean, error)) = belief.mean().zip(belief.standard_error()) {
            println!("{:6}{mean:5.1} ± {error:.1} ms, from {:.0} requests", belief.name(), belief.count());
        }
    }
    Ok(())
}

fn milliseconds(time: Duration) -> f64 {
    1e3 * time.as_secs_f64()
}

/// Answers each connection's line, on a thread of its own. The system chooses the port.
fn listen(reply: impl Fn(&str) -> Result<String> + Send + Sync + 'static) -> Result<SocketAddr> {
    let (listener, reply) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, Arc::new(reply));
    let address = listener.local_addr()?;
    thread::spawn(move || {
        for stream in listener.incoming() {
            let reply = reply.clone();
            let answer = move |mut stream: TcpStream| -> Result<()> {
                let line = reply(&read_line(&stream)?)? + "\n";
                Ok(stream.write_all(line.as_bytes())?)
            };
            thread::spawn(move || {
                stream.map_err(Into::into).and_then(answer).inspect_err(|error| eprintln!("{error}"))
            });
        }
    });
    Ok(address)
}

fn ask(address: SocketAddr, request: &str, timeout: Duration) -> Result<String> {
    let mut stream = TcpStream::connect_timeout(&address, timeout)?;
    stream.set_read_timeout(Some(timeout))?;
    stream.write_all(format!("{request}\n").as_bytes())?;
    read_line(&stream)
}

fn read_line(stream: &TcpStream) -> Result<String> {
    Ok(BufReader::new(stream).lines().next().ok_or("the connection closed early")??)
}
