//! The page's port. What needs a browser is in `web/tests`.

use std::{
    fs,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    path::Path,
    process::{Command, Stdio},
};

use farstep_shared::game::secret::Digest;
use farstep_testkit::{
    harness::CONTENT,
    programs::{PATIENCE, Program, Site, get, until},
    stranger::{Stranger, assert_says, flood, send_bytes},
};
use tempfile::TempDir;

const UPGRADE: &str = "GET /socket HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
                       Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

struct Served {
    site: Site,
    address: SocketAddr,
    url: String,
    _folder: TempDir,
}

fn page_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("web/assets/1")).unwrap();
    for (path, text) in [
        ("secret.txt", "SECRET"),
        ("web/notes.txt", "SECRET"),
        ("web/index.html", "the page"),
        ("web/assets/1/game.wasm", "the game"),
        ("web/assets/1/game.wasm.br", "packed"),
    ] {
        fs::write(folder.path().join(path), text).unwrap();
    }
    folder
}

impl Served {
    fn new(arguments: &str) -> Self {
        let folder = page_folder();
        let root = folder.path().join("web");
        let mut site =
            Site::new(&format!("--web 127.0.0.1:0 --web-root {} {arguments}", root.display()));
        let event = site.server.expect("web");
        let [address, url] =
            ["address", "url"].map(|field| event[field].as_str().unwrap().to_owned());
        Self { site, address: address.parse().unwrap(), url, _folder: folder }
    }

    fn socket(&self) -> String {
        format!("ws://{}", self.address)
    }

    fn send(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        _ = stream.write_all(bytes);
        stream
    }

    /// All that comes back until the server closes the connection, which it must.
    fn answer(&self, bytes: &[u8]) -> String {
        let mut answer = Vec::new();
        let ended = self.send(bytes).read_to_end(&mut answer);
        assert!(
            !ended.is_err_and(|why| why.kind() == std::io::ErrorKind::WouldBlock),
            "it stays open"
        );
        String::from_utf8_lossy(&answer).into()
    }

    fn get_with(&self, path: &str, header: &str) -> String {
        self.answer(
            format!("GET {path} HTTP/1.0\r\nHost: {}\r\n{header}\r\n\r\n", self.address).as_bytes(),
        )
    }
}

/// Returns the arguments that name them as the page's.
fn certificate(folder: &Path, name: &str) -> String {
    let made = rcgen::generate_simple_self_signed([name.into()]).unwrap();
    let [certificate, key] = ["chain.pem", "key.pem"].map(|file| folder.join(file));
    fs::write(&certificate, made.cert.pem()).unwrap();
    fs::write(&key, made.key_pair.serialize_pem()).unwrap();
    format!("--set web.certificate={} --set web.key={}", certificate.display(), key.display())
}

fn certificate_shown(address: SocketAddr) -> String {
    let mut openssl = Command::new("openssl");
    let output =
        openssl.args(["s_client", "-connect", &address.to_string()]).stdin(Stdio::null()).output();
    String::from_utf8(output.unwrap().stdout).unwrap().lines().collect()
}

#[test]
fn the_page_is_never_kept_and_its_files_are_kept_for_good() {
    let served = Served::new("");
    assert_eq!(served.url, format!("http://{}/", served.address));
    let page = get(served.address, "/?name=Ada");
    assert!(page.contains("cache-control: no-store") && page.ends_with("the page"), "{page}");
    let game = served.get_with("/assets/1/game.wasm", "Accept-Encoding: gzip, br");
    for part in ["immutable", "content-encoding: br", "application/wasm", "packed"] {
        assert!(game.contains(part), "{game}");
    }
    assert!(get(served.address, "/assets/1/game.wasm").ends_with("the game"));
    assert!(
        get(served.address, "/assets/2/game.wasm").contains("no-store"),
        "it may come with an update"
    );
    assert!(
        get(served.address, "/server.json")
            .contains(served.site.address.split(':').nth(1).unwrap())
    );

    let file = |digest: Digest| served.get_with(&format!("/content/{digest}"), "Accept: */*");
    assert!(file(CONTENT.edition.digest).contains("200 OK"));
    assert!(file(Digest::of(b"nothing")).contains("404 Not Found"));
}

#[test]
fn no_path_leads_to_anything_else() {
    let served = Served::new("");
    for path in [
        "/notes.txt",
        "/../secret.txt",
        "/assets/../notes.txt",
        "/assets/../../secret.txt",
        "/assets/%2e%2e/%2e%2e/secret.txt",
        "/assets/..%2f..%2fsecret.txt",
        "/assets/..%5c..%5csecret.txt",
        "/assets//etc/passwd",
        "/assets/%00",
        "/assets/1/",
        "/content/..%2f..%2fsecret.txt",
    ] {
        let answer = get(served.address, path);
        assert!(answer.starts_with("HTTP/1.0 4") && !answer.contains("SECRET"), "{path}: {answer}");
    }
}

#[test]
fn another_sites_page_is_refused() {
    let served =
        Served::new("--web-advertise https://play.example/east --set web.proxies=127.0.0.1");
    assert_eq!(served.url, "https://play.example/east/");
    for path in ["/socket", "/server.json"] {
        assert_says(served.get_with(path, "Origin: https://evil.example"), "403 Forbidden");
    }
    let own = served.get_with("/server.json", "Origin: https://play.example");
    assert_says(own, "access-control-allow-origin: https://play.example");
}

#[test]
fn any_bytes_end_only_their_own_connection() {
    let mut served = Served::new("");
    let mut ada = Stranger::join(&served.socket(), "ada");
    let mut rng = fastrand::Rng::with_seed(1);
    for prefix in ["", "GET / HTTP/1.1\r\nX: ", &format!("{UPGRADE}\r\n")] {
        for _ in 0..20 {
            let noise = std::iter::repeat_with(|| rng.u8(..)).take(100_000);
            served.answer(&prefix.bytes().chain(noise).collect::<Vec<_>>());
            ada.0.update();
        }
    }
    let huge_frame =
        [UPGRADE.as_bytes(), b"\r\n\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xff\0\0\0\0"].concat();
    assert_says(served.answer(&huge_frame), "too large");
    assert_eq!(served.site.server.say("players")["players"][0], "ada");
    assert!(!served.site.server.log().contains("panicked"));
}

#[test]
fn idlers_make_way_and_do_not_stay() {
    let served = Served::new("--set limits.pending_per_address=2");
    let mut idlers: Vec<_> = (0..50).map(|_| served.send(b"GET / HT")).collect();
    assert_says(served.get_with("/", "Accept: */*"), "the page");
    for idler in &mut idlers {
        let ended = idler.read_to_end(&mut Vec::new());
        assert!(
            !ended.is_err_and(|why| why.kind() == std::io::ErrorKind::WouldBlock),
            "it stays open"
        );
    }
}

#[test]
fn empty_fragments_count_as_a_flood() {
    let served = Served::new("--set limits.login_time=100s");
    let fragments = b"\0\x80\0\0\0\0".repeat(500_000);
    served.answer(&[UPGRADE.as_bytes(), b"\r\n\x02\x80\0\0\0\0", &fragments].concat());
    until("the log", || served.site.server.log().contains("too many messages"));
}

#[test]
fn a_websocket_has_the_same_login_and_limits_and_is_told_why() {
    let mut served = Served::new("");
    let socket = served.socket();
    assert_says(Stranger::join(&socket, "ada").told_while(flood), "too many messages");
    let oversized = |world: &mut _| send_bytes(world, 0, vec![0; 5000]);
    assert_says(Stranger::join(&socket, "ada").told_while(oversized), "too large");

    let on_quic = Stranger::join(&served.site.address, "ada");
    let on_a_websocket = Stranger::join(&socket, "ada");
    assert_says(on_quic.told(), "somewhere else");
    served.site.server.say("ban-address 127.0.0.1 --reason litter");
    assert_says(on_a_websocket.told(), "litter");
    assert_says(Stranger::log_in(&socket, "bo", |_| ()).told(), "litter");
}

#[test]
fn a_forwarded_address_is_believed_only_from_a_proxy() {
    for (proxies, peer) in
        [("", "127.0.0.1"), ("10.0.0.0/8", "127.0.0.1"), ("127.0.0.1", "198.51.100.7")]
    {
        let served =
            Served::new(&format!("--web-advertise http://localhost --set web.proxies={proxies}"));
        let forwarded =
            "X-Forwarded-For: 203.0.113.1\r\nX-Forwarded-For: 203.0.113.2, 198.51.100.7";
        // A frame from a client must be masked, so this ends the connection, with a line in the log.
        served.answer(&[format!("{UPGRADE}{forwarded}\r\n\r\n").as_bytes(), b"\x82\0"].concat());
        until("the log", || served.site.server.log().contains("disconnected"));
        let log = served.site.server.log();
        assert!(
            log.lines().any(|line| line.contains("disconnected") && line.contains(peer)),
            "{log}"
        );
        assert!(!log.contains("203.0.113"), "{log}");
    }
}

#[test]
fn reload_takes_up_a_renewed_certificate_and_keeps_the_old_if_that_is_bad() {
    let folder = TempDir::new().unwrap();
    let mut served = Served::new(&certificate(folder.path(), "first.example"));
    let on_disk =
        || fs::read_to_string(folder.path().join("chain.pem")).unwrap().lines().collect::<String>();
    assert!(
        served.url.starts_with("https://")
            && certificate_shown(served.address).contains(&on_disk())
    );

    certificate(folder.path(), "second.example");
    let second = on_disk();
    assert!(!certificate_shown(served.address).contains(&second));
    served.site.server.say("reload");
    assert!(certificate_shown(served.address).contains(&second));

    fs::write(folder.path().join("chain.pem"), "half a renewal").unwrap();
    assert_says(
        served.site.server.ask("reload")["error"].to_string(),
        "web.certificate holds no certificate",
    );
    assert!(certificate_shown(served.address).contains(&second));
}

#[test]
fn a_missing_page_or_a_bad_certificate_is_named() {
    let (folder, other) = (page_folder(), TempDir::new().unwrap());
    let root = format!("--web-root {}", folder.path().join("web").display());
    let sound = certificate(folder.path(), "one.example");
    certificate(other.path(), "another.example");
    fs::write(other.path().join("index.html"), "half a page").unwrap();
    for (arguments, cause) in [
        ("--web-root nowhere".to_owned(), "cannot serve the page from nowhere"),
        (
            format!("{root} --set web.key=key.pem"),
            "web.certificate and web.key must be set together",
        ),
        (format!("{root} {sound} --set web.key=lost.pem"), "cannot use the TLS file lost.pem"),
        (
            format!("{root} {sound} --set web.key={}", other.path().join("key.pem").display()),
            "web.key is not the key of web.certificate",
        ),
        (
            format!("{root} {sound} --set web.key={}", other.path().join("chain.pem").display()),
            "web.key holds no private key",
        ),
        (format!("--web-root {}", other.path().display()), "assets: No such file"),
        (format!("{root} --set web.proxies=anyone"), "\"anyone\" is not an address"),
        (format!("{root} --set web.proxies=127.0.0.1"), "Give that with --web-advertise"),
        (format!("{root} --web-advertise https://play.example"), "Name that in web.proxies"),
        (format!("{root} --web-advertise play.example"), "an http or https URL"),
    ] {
        let arguments = format!("run --bind 127.0.0.1:0 --web 127.0.0.1:0 {arguments}");
        let mut server = Program::start("farstep-server", &folder.path().join("data"), &arguments);
        assert_ne!(server.finish(), 0);
        assert_says(server.log(), cause);
    }
}

#[test]
fn a_certificate_that_has_expired_is_named_in_the_log() {
    let folder = TempDir::new().unwrap();
    let arguments = certificate(folder.path(), "old.example");
    let key = rcgen::KeyPair::generate().unwrap();
    let mut old = rcgen::CertificateParams::default();
    old.not_after = rcgen::date_time_ymd(2001, 1, 1);
    fs::write(folder.path().join("chain.pem"), old.self_signed(&key).unwrap().pem()).unwrap();
    fs::write(folder.path().join("key.pem"), key.serialize_pem()).unwrap();

    let served = Served::new(&arguments);
    farstep_testkit::programs::until("a warning", || {
        served.site.server.log().contains("web.certificate has expired")
    });
}
