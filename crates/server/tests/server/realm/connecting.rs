//! Getting to a real PostgreSQL: safely, among several hosts, and not through a pooler that mixes sessions.

#![cfg(unix)]

use std::{
    fs,
    net::{TcpListener, TcpStream},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
    process::{Child, Command, Stdio},
    time::Instant,
};

use farstep_server::game::realm::{
    database::{Database, Request},
    postgres::{DatabaseUrl, Postgres},
};
use tempfile::TempDir;

use super::relay::Relay;
use crate::{cluster::Cluster, programs::until};

/// It leads to this machine, but is no loopback address, so it is treated as another machine's.
const AFAR: &str = "0.0.0.0";

fn open(url: &str) -> Result<Postgres, String> {
    let url = url.parse::<DatabaseUrl>().map_err(|why| why.to_string())?;
    Postgres::open(url).map_err(|why| why.to_string())
}

fn url(cluster: &Cluster, host: &str, options: &str) -> String {
    let options = options.replace("DIR", cluster.folder.path().to_str().unwrap());
    format!("{}?{options}", cluster.url().replace("127.0.0.1", host))
}

/// Each case is a host, the options, and some of the words with which it must be refused, if it must.
#[track_caller]
fn check(cluster: &Cluster, cases: &[(&str, &str, Option<&str>)]) {
    for &(host, options, refusal) in cases {
        match (open(&url(cluster, host, options)).err(), refusal) {
            (None, None) => (),
            (Some(said), Some(words)) if said.contains(words) => (),
            (said, _) => panic!("{host}?{options}: {said:?}, and not {refusal:?}"),
        }
    }
}

/// With `server.crt` and `server.key` as these commands make them. `other.crt` has signed nothing.
fn cluster_with_tls(commands: &str, options: &str) -> Cluster {
    let folder = TempDir::new().unwrap();
    let script = format!(
        "set -e; request='openssl req -new -nodes -text'; sign='openssl x509 -req -text -CAcreateserial'
         printf '[ca]\\nbasicConstraints=critical,CA:true\\n[no]\\nbasicConstraints=CA:false' >kinds
         $request -x509 -out other.crt -keyout other.key -subj /CN=root
         {commands}
         chmod og-rwx server.key"
    );
    let made = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    let files = "-c ssl=on -c ssl_cert_file=../server.crt -c ssl_key_file=../server.key";
    Cluster::start_in(folder, &[files, options])
}

const SELF_SIGNED: &str = "$request -x509 -out server.crt -keyout server.key -subj /CN=localhost
    cp server.crt root.crt";
const ROOT: &str = "$request -out root.csr -keyout root.key -subj /CN=root
    $sign -in root.csr -extfile kinds -extensions ca -signkey root.key -out root.crt
    $request -out server.csr -keyout server.key -subj /CN=localhost";
const BY_ROOT: &str = "$sign -in server.csr -CA root.crt -CAkey root.key -out server.crt";

/// Through a certificate of this kind in the file `kinds`.
fn by_intermediate(kind: &str) -> String {
    format!(
        "{ROOT}
         $request -out middle.csr -keyout middle.key -subj /CN=middle
         $sign -in middle.csr -extfile kinds -extensions {kind} -CA root.crt -CAkey root.key -out middle.crt
         $sign -in server.csr -CA middle.crt -CAkey middle.key -out server.crt
         cat middle.crt >>server.crt"
    )
}

const VERIFIED: &str = "sslmode=verify-full&sslrootcert=DIR/root.crt";
const UNTRUSTED: Option<&str> = Some("not signed by a trusted issuer");

#[test]
fn the_certificates_that_postgresqls_manual_makes_work_and_prove_only_what_they_should() {
    for (commands, options) in [
        (SELF_SIGNED.into(), ""),
        (format!("{ROOT}\n{BY_ROOT}"), "-c ssl_max_protocol_version=TLSv1.2"),
        (by_intermediate("ca"), ""),
    ] {
        check(
            &cluster_with_tls(&commands, options),
            &[
                (AFAR, "", None),
                (AFAR, "sslmode=require", None),
                ("localhost", VERIFIED, None),
                (AFAR, "sslmode=verify-ca&sslrootcert=DIR/root.crt", None),
                ("127.0.0.1", VERIFIED, Some("not for the name 127.0.0.1")),
                ("localhost", "sslmode=verify-full&sslrootcert=DIR/other.crt", UNTRUSTED),
                ("localhost", "sslmode=require&sslrootcert=DIR/other.crt", UNTRUSTED),
                ("localhost", "sslrootcert=DIR/other.crt", UNTRUSTED),
                ("localhost", "sslrootcert=system", UNTRUSTED),
                ("localhost", "sslmode=verify-ca", UNTRUSTED),
            ],
        );
    }
}

#[test]
fn a_certificate_that_has_expired_or_was_signed_by_no_issuer_is_refused() {
    let expired = cluster_with_tls(&format!("{ROOT}\n{BY_ROOT} -days -1"), "");
    check(&expired, &[("localhost", VERIFIED, Some("has expired"))]);
    check(&cluster_with_tls(&by_intermediate("no"), ""), &[("localhost", VERIFIED, UNTRUSTED)]);
}

#[test]
fn alternative_names_outrank_the_subjects() {
    let names = "-addext subjectAltName=DNS:db.test,IP:127.0.0.1 -addext basicConstraints=CA:false";
    let commands = SELF_SIGNED.replace("-x509", &format!("-x509 {names}"));
    check(
        &cluster_with_tls(&commands, ""),
        &[
            ("127.0.0.1", VERIFIED, None),
            ("db.test", &format!("{VERIFIED}&hostaddr=127.0.0.1"), None),
            ("localhost", VERIFIED, Some("not for the name localhost")),
        ],
    );
}

fn authenticate_by(cluster: &Cluster, method: &str) {
    let loaded = || cluster.sql("SELECT pg_conf_load_time()::text");
    let (before, rule) = (loaded(), format!("host all all 127.0.0.1/32 {method}"));
    fs::write(cluster.folder.path().join("data/pg_hba.conf"), rule).unwrap();
    cluster.sql("SELECT pg_reload_conf()::text");
    until("the reload", || loaded() != before);
}

/// To the client, a database that asks for the password in the clear is just what an impostor looks like.
#[test]
fn the_password_goes_to_no_peer_that_has_not_proved_itself() {
    const UNPROVEN: Option<&str> = Some("is not given the password");
    let cluster = cluster_with_tls(SELF_SIGNED, "-c log_connections=on");
    authenticate_by(&cluster, "password");
    let logins = || {
        let log = fs::read_to_string(cluster.folder.path().join("log")).unwrap();
        log.matches("connection authenticated").count()
    };
    let before = logins();
    let required = "sslmode=require";
    check(
        &cluster,
        &[(AFAR, "", UNPROVEN), (AFAR, required, UNPROVEN), ("localhost", required, UNPROVEN)],
    );
    assert_eq!(logins(), before);
    check(
        &cluster,
        &[
            (AFAR, "sslrootcert=DIR/root.crt", None),
            (AFAR, "sslmode=prefer", None),
            (AFAR, "sslmode=require&channel_binding=disable", None),
            ("localhost", "", None),
        ],
    );
    assert!(logins() > before);

    authenticate_by(&cluster, "trust");
    check(&cluster, &[(AFAR, "", UNPROVEN), ("localhost", required, None)]);
    let no_tls = Some("does not support TLS");
    check(
        &Cluster::start(),
        &[
            (AFAR, "", no_tls),
            (AFAR, "sslmode=disable", None),
            ("localhost", "sslrootcert=system", no_tls),
        ],
    );
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn of_several_hosts_the_one_that_takes_writes_is_found_and_kept_to() {
    let primary = Cluster::start();
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("password"), primary.password()).unwrap();
    let read_only = Cluster::start_in(folder, &["-c default_transaction_read_only=on"]);
    let [silent, first, second] = [(); 3].map(|()| Relay::to(&primary));
    silent.silence(true);
    let hosts = [free_port(), silent.port, read_only.port(), first.port, second.port]
        .map(|port| format!("127.0.0.1:{port}"));
    let url = |hosts: &[String]| {
        let (password, hosts) = (primary.password(), hosts.join(","));
        format!("postgres://farstep:{password}@{hosts}/postgres?connect_timeout=2")
    };
    let said = open(&url(&hosts[..3])).err().unwrap();
    assert!(
        ["refused", "does not answer", "takes no writes"].iter().all(|it| said.contains(it)),
        "{said}"
    );

    let (mut database, read) = (open(&url(&hosts)).unwrap(), Request::Read("ada".parse().unwrap()));
    let began = Instant::now();
    database.call(&read).unwrap();
    assert!(began.elapsed().as_secs() < 2, "the silent host was tried again");
    first.silence(true);
    database.call(&read).unwrap_err();
    database.call(&read).unwrap();
}

/// Killed when dropped.
struct PgBouncer(Child);

impl PgBouncer {
    /// Returns the URL through it too.
    fn start(cluster: &Cluster, settings: &str) -> (Self, String) {
        let (folder, port) = (cluster.folder.path(), free_port());
        let write = |name: &str, text: String| {
            fs::write(folder.join(name), text).unwrap();
            fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o644)).unwrap();
        };
        write("users", format!("\"farstep\" \"{}\"\n", cluster.password()));
        write(
            "pooler.ini",
            format!(
                "[databases]\npostgres = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
                 listen_port = {port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n\
                 {settings}\n",
                cluster.port()
            ),
        );
        let debians = Path::new("/usr/sbin/pgbouncer");
        let mut command =
            Command::new(if debians.exists() { debians } else { Path::new("pgbouncer") });
        // It refuses to run as root.
        if TempDir::new().unwrap().path().metadata().unwrap().uid() == 0 {
            command.args(["--user", "nobody"]);
        }
        let child = command.arg("pooler.ini").current_dir(folder).stderr(Stdio::null()).spawn();
        let pooler = Self(child.expect("pgbouncer is missing; scripts/test installs it"));
        until("pgbouncer", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        (pooler, cluster.url().replace(&format!(":{}/", cluster.port()), &format!(":{port}/")))
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_pooler_is_refused_before_anything_is_made_unless_it_keeps_sessions() {
    let cluster = Cluster::start();
    let tables =
        "SELECT string_agg(DISTINCT schemaname, ' ') FROM pg_tables WHERE tablename = 'worlds'
                  HAVING count(*) > 0";
    for settings in [
        "pool_mode = transaction",
        "pool_mode = statement",
        "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 5",
    ] {
        let (_pooler, url) = PgBouncer::start(&cluster, settings);
        let said = open(&url).err().unwrap();
        assert!(said.contains("session mode"), "{settings}: {said}");
    }
    assert_eq!(cluster.sql(tables), None);
    let (_pooler, url) = PgBouncer::start(&cluster, "pool_mode = session");
    open(&url).unwrap().call(&Request::Read("ada".parse().unwrap())).unwrap();
    assert_eq!(cluster.sql(tables).as_deref(), Some("farstep"));
}

#[test]
fn a_role_needs_only_to_own_the_schema() {
    let cluster = Cluster::start();
    cluster.sql("CREATE ROLE game LOGIN PASSWORD 'hunter2'");
    let url = format!("postgres://game:hunter2@127.0.0.1:{}/postgres", cluster.port());
    let (said, advice) = (open(&url).err().unwrap(), "CREATE SCHEMA farstep AUTHORIZATION game");
    assert!(said.contains(advice), "{said}");
    cluster.sql(advice);
    for _ in 0..2 {
        open(&url).unwrap().call(&Request::Read("ada".parse().unwrap())).unwrap();
    }
}
