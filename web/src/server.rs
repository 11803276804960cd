//! Serving a game to a browser on this machine.

use std::{fs::File, net::Ipv4Addr};

use anyhow::{Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response, Server};

use crate::site::{Files, Site};

pub(crate) fn listen(port: u16) -> Result<Server> {
    Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
        anyhow!("cannot serve on port {port}: {cause}. Choose another with `--port`.")
    })
}

/// Only the site's own files are served, and only by their exact names, as itch.io does.
pub(crate) fn serve(server: &Server, site: &Site) -> Result<()> {
    let mut files = site.files()?;
    println!("Serving the game at http://{}/ until Ctrl-C.", server.server_addr());
    for request in server.incoming_requests() {
        let path = path_of(request.url());
        // So that a reload finds the assets that have been added.
        if path == "index.html" {
            match site.files() {
                Ok(listed) => files = listed,
                Err(error) => eprintln!("warning: {error:#}"),
            }
        }
        respond(request, &path, &files);
    }
    Ok(())
}

fn path_of(url: &str) -> String {
    match url.split('?').next().unwrap_or_default().trim_start_matches('/') {
        "" => "index.html".into(),
        path => percent_decode_str(path).decode_utf8_lossy().into(),
    }
}

fn respond(request: Request, path: &str, files: &Files) {
    let header = |name: &str, value: &str| Header::from_bytes(name, value).expect("it is ASCII");
    let response = match files.get(path).and_then(|file| File::open(file).ok()) {
        Some(file) => {
            let kind = mime_guess::from_path(path).first_or_octet_stream();
            Response::from_file(file).with_header(header("Content-Type", kind.as_ref())).boxed()
        }
        None => Response::empty(404).boxed(),
    };
    // A browser that has stopped reading one file must not hold up the others.
    std::thread::spawn(move || {
        request.respond(response.with_header(header("Cache-Control", "no-store")))
    });
}
