//! Reading and writing.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use proptest::prelude::*;
use sidelong_graphs::read::{self, Fault, Format, GraphFile, ReadError, ReadOptions};
use sidelong_graphs::{Graph, GraphError, generate, write};
use tempfile::TempDir;

use crate::{cases, graphs};

pub(crate) fn saved(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.txt");
    std::fs::write(&path, bytes).unwrap();
    (folder, path)
}

pub(crate) fn read_with(bytes: impl AsRef<[u8]>, options: ReadOptions) -> Result<GraphFile, ReadError> {
    read::file(&saved(bytes).1, &options)
}

pub(crate) fn read(text: &str) -> GraphFile {
    read_with(text, ReadOptions::new()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

/// The names in order, and then the edges: "a b c: a-b".
pub(crate) fn outline(graph: &Graph) -> String {
    let names: Vec<_> = (0..graph.vertex_count()).map(|vertex| graph.name(vertex)).collect();
    let link = if graph.is_directed() { '>' } else { '-' };
    graph.edges().fold(names.join(" ") + ":", |text, (from, to)| format!("{text} {}{link}{}", names[from], names[to]))
}

pub(crate) fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn names_in_another_letter_case_are_matched_or_pointed_out() {
    assert_eq!(outline(read(",A,B,C\na,0,1,0\nb,1,0,0\nc,0,0,0\n").graph()), "A B C: A-B");
    for (last, noted) in [("Anna", false), ("anna", true), ("Anna.", true)] {
        let text = format!("from,to\nAnna,Ben\nBen,Cleo\nCleo,{last}\n");
        let notes = read(&text).notes().to_vec();
        assert_eq!(notes.concat().contains(&format!("`Anna` and `{last}` are spelt differently")), noted, "{notes:?}");
        assert_eq!(read::arcs(&saved(text).1, &ReadOptions::new()).unwrap().notes, notes);
    }
}

/// The path 1-2-4, with 3 alone, in every format.
const SAMPLES: [(Format, &str); 24] = [
    (Format::Edges, "way,kind,u,v\n9001,lane,1,2\n9002,\"main\nroad\",2,4\n9003,6\" pipe,3,3\n"),
    (
        Format::GraphMl,
        "<?xml version='1.0'?>\n<graphml><key id='k' for='node' attr.name='name'/><graph edgedefault='undirected'>\n\
         <edge source='n1' target='n0'/><node id='n0'><data key='k'>1</data></node>\n\
         <node id='n1'><data key='k'>&#50;</data></node><node id='n2'><data key='k'><![CDATA[3]]></data></node>\n\
         <node id='n3'><data key='k'>4</data></node><edge source='n1' target='n3'/></graph></graphml>\n",
    ),
    (
        Format::Gml,
        "Creator \"x\"\ngraph\n[\n directed 0\n node [ id 7 label \"1\" graphics [ x 1 ] ]\n node [ id 8 label \"2\" ]\n\
         node [ id 0 label \"3\" ] node [ id 9 label \"4\" ]\n edge [ source 7 target 8 ] edge [ target 8 source 9 ]\n]\n",
    ),
    (Format::MatrixMarket, "%%MatrixMarket matrix coordinate unsigned-integer symmetric\n%\n4 4 2\n2 1 1\n4 2 1\n"),
    (
        Format::MatrixMarket,
        "%%MatrixMarket matrix coordinate real symmetric\n 4 4 3\n 2 1 .1D+01\n 4 2 1.0-100\n 3 1 0.D0\n",
    ),
    (Format::MatrixMarket, "%%MatrixMarket matrix coordinate complex symmetric\n4,4,2\n2,1,(0.,1.)\n4,2,(1.,0.)\n"),
    (Format::Edges, "# Nodes: 4\n# FromNodeId\tToNodeId\n4\t2\n2\t1\n1\t2\n3\t3\n"),
    (Format::Edges, "% sym unweighted\n% 3 4 4\n1 2 1 1000\n2 4 1 1001\n3 3 1 1002\n"),
    (Format::Edges, "1 2 {'weight': 1, 'colour': 'red'}\n2 4 {}\n3 3 {'a': 1, 'b': 2}\n"),
    (Format::Edges, "Links, 2024;;\n;;\nNode 1;Node 2;Weight\n1;2;0,5\n\n2;4;1,5\n3;3;2\n"),
    (Format::Edges, "\"\",\"Target\",\"Source\"\n\"7\",2,1\n\"8\", \"4\", 2\n\"9\",3,3\n"),
    (Format::Matrix, "1,2,3,4\n0,1,0,0\n1,0,0,1\n0,0,1,0\n0,1,0,0\n"),
    (Format::Matrix, ",1,2,3,4\n4,0,0.5,0,0\n1,0,2,0,0\n2,2,0,0,0.5\n3,0,0,0,0\n"),
    (Format::Matrix, "\"1\" \"2\" \"3\" \"4\"\n\"1\" FALSE TRUE 0 0\n\"2\" 1 0 0 1\n\"3\" 0 0 0 0\n\"4\" 0 1 0 0\n"),
    (Format::Dimacs, "c a comment\np edge 4 2\nn 1 7\ne 1 2\ne 4 2\n"),
    (Format::Dimacs, "p col 4 4\ne 1 2\ne 2 4\n"),
    (Format::Dimacs, "p sp 4 4\na 1 2 9\na 2 1 9\na 2 4 9\na 4 2 9\n"),
    (Format::Pace, "p ds 4 2\n1 2\nc between\n2 4\n"),
    (Format::Metis, "% a comment\n4 2\n2\n1 4\n\n2\n\n"),
    (Format::Metis, "4 2 011 2\n5 5 2 9\n5 5 1 9 4 8\n5 5\n5 5 2 8\n"),
    (Format::MatrixMarket, "%%MatrixMarket matrix coordinate pattern symmetric\n% c\n4 4 2\n2 1\n4 2\n"),
    (
        Format::MatrixMarket,
        "%MatrixMarket matrix coordinate real General\n4 4 5\n1 2 1\n2 1 1\n2 4 -1e3\n4 2 1\n1 3 0\n",
    ),
    (Format::MatrixMarket, "%%MatrixMarket matrix array integer symmetric\n4 4\n0\n1\n0\n0\n0\n0\n1\n0\n0\n0\n"),
    (Format::MatrixMarket, "%%MatrixMarket matrix coordinate complex hermitian\n4 4 2\n2 1 0 1\n4 2 1 0\n"),
];

#[test]
fn every_format_is_recognised_however_it_is_saved() {
    for (format, text) in SAMPLES {
        let (windows, mac) = (format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r"));
        for bytes in [text.into(), text.trim_end().into(), windows.into(), mac.into(), gzipped(text)] {
            for options in [ReadOptions::new(), ReadOptions::new().with_format(format)] {
                let file = read_with(&bytes, options).unwrap_or_else(|error| panic!("{text:?}: {error}"));
                assert_eq!((file.format(), outline(file.graph()).as_str()), (format, "1 2 3 4: 1-2 2-4"), "{text:?}");
            }
        }
        assert_eq!(format.to_string().parse(), Ok(format));
    }
    assert!("gexf".parse::<Format>().unwrap_err().contains("edges, matrix, dimacs, pace, metis, mtx"));
}

#[test]
fn a_header_is_told_from_a_first_edge() {
    for (text, expected, note) in [
        ("source,target\nb,a\na,c\n", "b a c: b-a a-c", None),
        ("b,a\na,c\n", "b a c: b-a a-c", None),
        ("from,to\nb,a\nfrom,to\na,c\n", "b a c: b-a a-c", None),
        ("source sink\nsource a\na sink\n", "source sink a: source-sink source-a sink-a", Some("for an edge")),
        ("x y\n10 9\n", "9 10: 9-10", Some("heading")),
        ("gene_a,gene_b\nTP53,MDM2\n", "TP53 MDM2: TP53-MDM2", Some("heading")),
        ("who,whom,times\nAnn Lee,Bo,3\n", "Ann Lee Bo: Ann Lee-Bo", Some("heading")),
        ("node1,node2\nnode3,node4\n", "node1 node2 node3 node4: node1-node2 node3-node4", Some("for an edge")),
        ("ann bo\ncy di\n", "ann bo cy di: ann-bo cy-di", Some("for an edge")),
        ("a,b\n#tag,b\nb,c\n", "a b c: a-b b-c", Some("comment")),
        ("\"to\" \"from\"\n\"1\" \"a\" \"b\"\n\"4\" \"c\" \"a\"\n", "b a c: b-a a-c", Some("row numbers")),
        ("\"V1\"\t\"V2\"\n\"1\"\t7\t8\n\"2\"\t8\t9\n\"3\"\t9\t7\n", "7 8 9: 7-8 7-9 8-9", Some("row numbers")),
        ("from to\n1 b a\n2 a c\n3 a b\n", "b a c: b-a a-c", Some("row numbers")),
        ("from to\n1 2 0.5\n1 3 0.5\n2 3 1\n", "1 2 3: 1-2 1-3 2-3", Some("column 3")),
        (",u,v\n0,b,a\n1,a,c\n", "b a c: b-a a-c", Some("row numbers")),
        ("0,1\nb,a\na,c\n", "b a c: b-a a-c", Some("heading")),
        ("0,1\n1,a\n", "0 1 a: 0-1 1-a", None),
        ("Ann Bo\nAnn Cy Lee\n", "Ann Bo Cy: Ann-Bo Ann-Cy", Some("quote a name with spaces")),
        ("1 2\n01 2\n", "1 01 2: 1-2 01-2", Some("spelt differently")),
        ("-1 0.5\n0.5 -2\n", "-2 -1 0.5: -2-0.5 -1-0.5", None),
        ("\"a;b\",\"c;d\"\n\"c;d\",\"e,f\"\n", "a;b c;d e,f: a;b-c;d c;d-e,f", None),
    ] {
        let file = read(text);
        assert_eq!(outline(file.graph()), expected);
        assert_eq!(file.notes().is_empty(), note.is_none(), "{text:?}: {:?}", file.notes());
        assert!(note.is_none_or(|note| file.notes().concat().contains(note)), "{:?}", file.notes());
    }
}

#[test]
fn direction_comes_from_the_caller_or_from_a_file_that_gives_it() {
    let directed = |text| outline(read_with(text, ReadOptions::new().with_directed(true)).unwrap().graph());
    assert_eq!(directed("2 1\n"), "1 2: 2>1");
    assert_eq!(directed("p edge 2 1\ne 2 1\n"), "1 2: 2>1");
    assert_eq!(directed("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n"), "1 2: 1>2 2>1");
    for text in ["%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0\n", "% asym\n2 1\n", "p sp 2 1\na 2 1 5\n"]
    {
        assert_eq!(outline(read(text).graph()), "1 2: 2>1");
    }
    assert_eq!(
        read("0 1 2 3 4\n1 0 1 2 3\n2 1 0 1 2\n3 2 1 0 1\n4 3 2 1 0\n").graph(),
        &generate::complete(5).unwrap()
    );
    assert_eq!(read("0 0 0\n1 0 0\n1 1 0\n").graph(), &generate::total_order(3).unwrap());
    let snap = read("# Directed graph\n2 1\n");
    assert!(!snap.graph().is_directed() && snap.notes()[0].contains("--directed"));
}

#[test]
fn faults_name_their_file_line_and_cause() {
    for (text, line, words) in [
        ("", None, "at least one vertex"),
        ("source,target\n", None, "at least one vertex"),
        ("p edge 0 0\n", Some(1), "at least one vertex"),
        ("a b\nc\nb c\n", Some(2), "two vertices"),
        ("a,b,x\nb,c,\"y\nc,d,z\n", Some(2), "not closed"),
        ("p edge 3 2\ne 1 2\r\ne 1 4\n", Some(3), "a vertex from 1 to 3, found `4`"),
        ("p ds 3 3\n1 2\n2 3\n", Some(1), "cut short"),
        ("p hs 3 1\n1 2 3\n", Some(1), "hitting-set"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 0\n", Some(2), "square"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 NaN\n", Some(3), "a number"),
        ("0 1 0\n1 0\n0 1 0\n", Some(2), "2 entries"),
        ("0 1 0\n1 0 1\n0 1 0\n0 0 0\n", Some(4), "square"),
        ("d,c,b,a,\n0,0,1,0,a\n0,1,0,1,b\n1,0,1,0,c\n0,1,0,0,d\n", Some(2), "read as matrix"),
        ("0 2 3\n2 0 1\n3 1 0\n", Some(1), "--format matrix"),
        ("4 2\n1 2\n2 3\n", Some(1), "--format edges"),
        ("1 2 3 4\n2 3\n3 4\n", Some(2), "--format metis"),
        ("(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n", Some(1), "holds the separator"),
        ("Ann Bo {}\nBo Cy Lee {}\n", Some(2), "holds the separator"),
        ("#script.py\n# GMT Fri Dec 25 10:00:00 2026\n# \na b c\nb c\n", Some(4), "adjacency list"),
        ("1 0.5 0 0\n0 1 0.5 0\n0 0 1 0.5\n0 0 0 1\n", Some(1), "--format matrix"),
        ("0 0 1 2 3 4\n1 2 2 3 4 5\n", Some(1), "transpose"),
        ("% bip unweighted\n1 1\n", Some(1), "bipartite"),
        ("digraph {\n a -> b\n}\n", Some(1), "DOT"),
        ("a b\nb\0 c\n", Some(2), "UTF-8"),
    ] {
        let error = read_with(text, ReadOptions::new()).expect_err(text);
        assert_eq!(error.line, line, "{error}");
        assert!(error.to_string().contains(words) && error.to_string().contains("graph.txt"), "{error}");
    }
    let metis = |text| read_with(text, ReadOptions::new().with_format(Format::Metis)).unwrap_err().to_string();
    assert!(metis("3 1\n2\n\n1\n").contains("line 2: vertex 1 lists 2, which does not list it"));
    assert!(metis("3 2\n2\n1 3\n").contains("2 rows list 3 ends"));
    let cut = gzipped("1 2\n2 3\n");
    assert!(matches!(read_with(&cut[..cut.len() - 4], ReadOptions::new()).unwrap_err().fault, Fault::Io(_)));
}

#[test]
fn a_header_past_the_limits_is_refused() {
    for (text, expected) in [
        ("p edge 99999999999999999999999 0\n", GraphError::TooManyVertices),
        ("p ds 5 9999999999\n", GraphError::TooManyEdges),
        ("%%MatrixMarket matrix array real general\n60000000 60000000\n", GraphError::TooManyVertices),
    ] {
        let error = read_with(text, ReadOptions::new()).unwrap_err();
        assert!(error.fault == Fault::TooLarge && error.cause == expected.to_string(), "{error}");
    }
}

#[test]
fn arcs_keep_their_order_and_repeats() {
    let (_folder, path) = saved("source,target\nb,a\na,c\nb,a\nc,c\n");
    let list = read::arcs(path, &ReadOptions::new()).unwrap();
    assert_eq!(list.names, ["b", "a", "c"]);
    assert_eq!(Vec::from_iter(list.arcs()), [(0, 1), (1, 2), (0, 1), (2, 2)]);
    for (format, text) in SAMPLES {
        assert_eq!(read::arcs(&saved(text).1, &ReadOptions::new()).is_ok(), format == Format::Edges, "{text:?}");
    }
}

#[test]
fn writers_keep_odd_names_as_text() {
    let named = |name: &str| generate::empty(1).unwrap().with_names([name]).unwrap();
    let mut text = Vec::new();
    assert!(write::edges(&named("two\nlines"), &mut text).is_err() && text.is_empty());
    assert!(write::dot(&named("a"), &[1], &mut text).is_err() && text.is_empty());
    write::dot(&named("\"a\\N&lt;"), &[], &mut text).unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), "graph {\n  0 [label=\"\\\"a\\\\N&amp;lt;\"];\n}\n");
    let mut text = Vec::new();
    write::edges(&named("=1+1"), &mut text).unwrap();
    assert!(text.ends_with(b"\"'=1+1\",\"'=1+1\"\n"));
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn a_written_edge_list_is_read_back(
        graph in graphs(8),
        names in prop::collection::btree_set("source|target|NULL|NA|nan|-|[0-9]{1,3}|[a#%;,|\"{é='(]([a;, \"{=]{0,3}[a,\"])?", 8),
    ) {
        let named_edges = |graph: &Graph| -> BTreeSet<(String, String)> {
            let shown = |from| graph.shows(from).iter().map(move |&to| (graph.name(from).into(), graph.name(to).into()));
            (0..graph.vertex_count()).flat_map(shown).collect()
        };
        let graph = graph.clone().with_names(names.iter().rev().take(graph.vertex_count())).unwrap();
        let mut text = Vec::new();
        write::edges(&graph, &mut text).unwrap();
        let file = read_with(&text, ReadOptions::new().with_directed(graph.is_directed())).unwrap();
        prop_assert_eq!(named_edges(file.graph()), named_edges(&graph));
    }
}

proptest! {
    #![proptest_config(cases(1_000))]

    /// Whatever a file holds, each reader returns a graph or an error that names the file.
    #[test]
    fn mutated_files_never_panic(
        sample in 0..SAMPLES.len(),
        edits in prop::collection::vec((any::<usize>(), 0..12_usize, "[ \n\r\t,;\"%#0-9pe.é<>&/\\[\\]{-]{0,2}|9{10}|9{30}|nan"), 1..5),
    ) {
        let mut bytes = SAMPLES[sample].1.as_bytes().to_vec();
        for (place, length, new) in edits {
            let start = place % (bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length * length / 16), new.bytes());
        }
        let (_folder, path) = saved(bytes);
        let formats = [Format::Edges, Format::Matrix, Format::Dimacs, Format::Metis, Format::MatrixMarket];
        let formats = [&formats[..], &[Format::AdjacencyList, Format::GraphMl, Format::Gml]].concat();
        for format in formats.into_iter().map(Some).chain([None]) {
            if let Err(error) = read::file(&path, &ReadOptions::new().with_format(format)) {
                prop_assert!(error.to_string().contains("graph.txt"));
            }
        }
    }
}

#[test]
fn only_a_silent_list_of_one_way_pairs_assumes_a_direction() {
    let assumes = |text: &str, directed| {
        read::file(saved(text).1, &ReadOptions::new().with_directed(directed)).unwrap().assumes_direction()
    };
    assert!(["a b\nb c\n", "a b\na b\nb c\nc b\n"].iter().all(|text| assumes(text, false) && !assumes(text, true)));
    for text in ["a b\nb a\nc c\n", "% sym\n1 2\n", "% asym\n1 2\n", "p edge 2 1\ne 1 2\n"] {
        assert!(!assumes(text, false), "{text:?}");
    }
}
