CREATE TABLE public.activations (
    id bigint NOT NULL,
    model character varying
);

CREATE SEQUENCE public.activations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.activations_id_seq OWNED BY public.activations.id;

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);

CREATE TABLE public.cache (
    installation_id bigint NOT NULL,
    key character varying NOT NULL,
    value text NOT NULL,
    expires_at double precision NOT NULL
);

CREATE TABLE public.counters (
    name character varying NOT NULL,
    label character varying NOT NULL,
    value double precision NOT NULL
);

CREATE TABLE public.decisions (
    id bigint NOT NULL,
    installation_id bigint NOT NULL,
    repository_id bigint NOT NULL,
    number integer NOT NULL,
    digest character varying NOT NULL,
    decision character varying NOT NULL,
    marks character varying DEFAULT ''::character varying NOT NULL,
    decided_by character varying NOT NULL,
    decided_at double precision NOT NULL,
    source character varying DEFAULT ''::character varying NOT NULL
);

CREATE SEQUENCE public.decisions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.decisions_id_seq OWNED BY public.decisions.id;

CREATE TABLE public.installations (
    id bigint NOT NULL,
    account character varying DEFAULT ''::character varying NOT NULL,
    suspended boolean DEFAULT false NOT NULL,
    shares_corrections boolean DEFAULT false NOT NULL,
    removed_at double precision,
    served_at double precision DEFAULT '0'::double precision NOT NULL,
    paused_until double precision DEFAULT '0'::double precision NOT NULL
);

CREATE TABLE public.jobs (
    subject character varying NOT NULL,
    kind character varying NOT NULL,
    installation_id bigint NOT NULL,
    repository_id bigint NOT NULL,
    repository character varying NOT NULL,
    delivery_id character varying NOT NULL,
    payload text NOT NULL,
    state character varying NOT NULL,
    due_at double precision,
    lease character varying,
    again boolean DEFAULT false NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    crashes integer DEFAULT 0 NOT NULL,
    error text,
    received_at double precision NOT NULL,
    finished_at double precision
);

CREATE TABLE public.labels (
    id bigint NOT NULL,
    installation_id bigint NOT NULL,
    digest character varying NOT NULL,
    message text NOT NULL,
    mark character varying NOT NULL,
    value boolean NOT NULL,
    origin character varying NOT NULL,
    created_at double precision NOT NULL
);

CREATE SEQUENCE public.labels_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.labels_id_seq OWNED BY public.labels.id;

CREATE TABLE public.model_parts (
    model character varying NOT NULL,
    file character varying NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL
);

CREATE TABLE public.models (
    name character varying NOT NULL,
    checksum character varying NOT NULL,
    parent character varying,
    state character varying NOT NULL,
    reason text NOT NULL,
    measures json NOT NULL,
    available boolean NOT NULL,
    created_at double precision NOT NULL
);

CREATE TABLE public.retrains (
    id bigint NOT NULL,
    origin character varying NOT NULL,
    state character varying NOT NULL,
    under_way boolean,
    lease_ends_at double precision NOT NULL,
    labels integer NOT NULL,
    stage character varying DEFAULT ''::character varying NOT NULL,
    fraction double precision DEFAULT '0'::double precision NOT NULL,
    message text DEFAULT ''::text NOT NULL,
    model character varying,
    asked_at double precision NOT NULL,
    finished_at double precision
);

CREATE SEQUENCE public.retrains_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.retrains_id_seq OWNED BY public.retrains.id;

CREATE TABLE public.statuses (
    repository_id bigint NOT NULL,
    sha character varying NOT NULL,
    installation_id bigint NOT NULL,
    number integer,
    state character varying NOT NULL,
    description character varying NOT NULL,
    updated_at double precision NOT NULL
);

CREATE TABLE public.verdicts (
    id bigint NOT NULL,
    installation_id bigint NOT NULL,
    repository_id bigint NOT NULL,
    repository character varying NOT NULL,
    subject character varying NOT NULL,
    sha character varying NOT NULL,
    digest character varying NOT NULL,
    message text NOT NULL,
    outcome character varying NOT NULL,
    what double precision,
    why double precision,
    routine double precision,
    findings json NOT NULL,
    model character varying,
    created_at double precision NOT NULL
);

CREATE SEQUENCE public.verdicts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.verdicts_id_seq OWNED BY public.verdicts.id;

CREATE TABLE public.workers (
    name character varying NOT NULL,
    model character varying,
    problem text,
    seen_at double precision NOT NULL
);

ALTER TABLE ONLY public.activations ALTER COLUMN id SET DEFAULT nextval('public.activations_id_seq'::regclass);

ALTER TABLE ONLY public.decisions ALTER COLUMN id SET DEFAULT nextval('public.decisions_id_seq'::regclass);

ALTER TABLE ONLY public.labels ALTER COLUMN id SET DEFAULT nextval('public.labels_id_seq'::regclass);

ALTER TABLE ONLY public.retrains ALTER COLUMN id SET DEFAULT nextval('public.retrains_id_seq'::regclass);

ALTER TABLE ONLY public.verdicts ALTER COLUMN id SET DEFAULT nextval('public.verdicts_id_seq'::regclass);

INSERT INTO public.activations VALUES (1, 'team-0083a8ba');
INSERT INTO public.activations VALUES (2, NULL);

INSERT INTO public.alembic_version VALUES ('0001');

INSERT INTO public.cache VALUES (1, 'config:acme/widgets', '["",""]', 1798908716.387323);
INSERT INTO public.cache VALUES (1, 'config:acme/.github', '["",""]', 1798908716.397973);
INSERT INTO public.cache VALUES (1, 'enforces:1001', 'false', 1830441116.400638);
INSERT INTO public.cache VALUES (1, 'rulesets:1001:main', '["merge","rebase","squash"]', 1798926716.412945);
INSERT INTO public.cache VALUES (1, 'habit:1001:main', '[0,0,"commit-messages"]', 1798926716.419565);
INSERT INTO public.cache VALUES (1, 'checked:1001:1', '"125b685a-cebc-495c-85ef-35814326b7c4"', 1806681116.471636);
INSERT INTO public.cache VALUES (1, 'reviewing:1001:1', 'true', 1798905136.481812);
INSERT INTO public.cache VALUES (1, 'reviewing:1001:2', 'true', 1798905136.566154);
INSERT INTO public.cache VALUES (1, 'checked:1001:2', '"9640070e-3cb4-4d1a-bc2e-2f38c0319813"', 1806681116.664663);
INSERT INTO public.cache VALUES (1, 'checked:1001:3', '"86d247be-7fba-4976-9905-fe85f8d11d5b"', 1806681116.841768);
INSERT INTO public.cache VALUES (1, 'reviewing:1001:3', 'true', 1798905136.854362);
INSERT INTO public.cache VALUES (1, 'reviewing:1001:4', 'true', 1798905136.95044);
INSERT INTO public.cache VALUES (1, 'checked:1001:4', '"f4f3e490-03c5-4f51-9254-bfdb0ca0f8c5"', 1806681117.051553);

INSERT INTO public.counters VALUES ('deliveries', 'accepted', 12);

INSERT INTO public.decisions VALUES (1, 1, 1001, 2, '1f76c3126a636febe64810aaa1e1df84e6cb58695d17473f8c3fe7fe7e8e6da1', 'accept', 'why', 'maya', 1798905116.577709, 'comment:1053');
INSERT INTO public.decisions VALUES (2, 1, 1001, 3, 'e23b54d654eab10dc42f8692569d5bd4a48d0a526f304654a7050538489375ff', 'reject', 'why', 'maya', 1798905116.765405, 'comment:1057');
INSERT INTO public.decisions VALUES (3, 1, 1001, 4, 'head:2b669c9296380e84b1308058c9c5e6917a9510e9', 'override', '', 'maya', 1798905116.985363, 'delivery:f4f3e490-03c5-4f51-9254-bfdb0ca0f8c5');
INSERT INTO public.decisions VALUES (4, 1, 1001, 4, '32e4caaf6344aea2380a7f150312f351897e2dc23de446b4e9c418298d1cbc97', 'override', '', 'maya', 1798905116.985363, 'delivery:f4f3e490-03c5-4f51-9254-bfdb0ca0f8c5');

INSERT INTO public.installations VALUES (1, 'acme', false, true, NULL, 1798905117.243724, 0);
INSERT INTO public.installations VALUES (2, 'nimbus', false, false, NULL, 0, 0);

INSERT INTO public.jobs VALUES ('pull_request:1001:1', 'pull_request', 1, 1001, 'acme/widgets', '125b685a-cebc-495c-85ef-35814326b7c4', '{"kind":"pull_request","number":1,"head_sha":"ef9cb1abfdb1d45bb08bd2742f179591c8266187"}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905116.061066, 1798905116.491434);
INSERT INTO public.jobs VALUES ('command:1001:1053', 'command', 1, 1001, 'acme/widgets', '9640070e-3cb4-4d1a-bc2e-2f38c0319813', '{"kind":"command","number":2,"sender":"maya","lines":["accept"],"comment_id":1053,"at":1798905116.577709}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905116.579032, 1798905116.610117);
INSERT INTO public.jobs VALUES ('pull_request:1001:2', 'pull_request', 1, 1001, 'acme/widgets', '9640070e-3cb4-4d1a-bc2e-2f38c0319813', '{"kind":"pull_request","number":2,"head_sha":"23a63310b8e95a3702b44b2f22f3248de1561e88"}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905116.608572, 1798905116.686176);
INSERT INTO public.jobs VALUES ('command:1001:1057', 'command', 1, 1001, 'acme/widgets', '86d247be-7fba-4976-9905-fe85f8d11d5b', '{"kind":"command","number":3,"sender":"maya","lines":["reject why"],"comment_id":1057,"at":1798905116.765405}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905116.766609, 1798905116.790026);
INSERT INTO public.jobs VALUES ('pull_request:1001:3', 'pull_request', 1, 1001, 'acme/widgets', '86d247be-7fba-4976-9905-fe85f8d11d5b', '{"kind":"pull_request","number":3,"head_sha":"6c8e459f96d9cf05e1fac5432df1066b42609e52"}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905116.788201, 1798905116.866537);
INSERT INTO public.jobs VALUES ('command:1001:f4f3e490-03c5-4f51-9254-bfdb0ca0f8c5', 'command', 1, 1001, 'acme/widgets', 'f4f3e490-03c5-4f51-9254-bfdb0ca0f8c5', '{"kind":"command","number":4,"sender":"maya","lines":["override"],"head_sha":"2b669c9296380e84b1308058c9c5e6917a9510e9"}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905116.964364, 1798905116.99742);
INSERT INTO public.jobs VALUES ('pull_request:1001:4', 'pull_request', 1, 1001, 'acme/widgets', 'f4f3e490-03c5-4f51-9254-bfdb0ca0f8c5', '{"kind":"pull_request","number":4,"head_sha":"2b669c9296380e84b1308058c9c5e6917a9510e9"}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905116.995852, 1798905117.075243);
INSERT INTO public.jobs VALUES ('push:1001:3c19eb2961d9d449e857615c28aa47615562bc87:0aa776829586', 'push', 1, 1001, 'acme/widgets', 'ea1b43fa-79f9-4fd1-9b52-17f13e8c6a75', '{"kind":"push","ref":"refs/heads/main","before":"8a8ec485492bb9442e4988518bbf5b62ed8501a1","after":"3c19eb2961d9d449e857615c28aa47615562bc87","default_branch":"main"}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905117.079028, 1798905117.158345);
INSERT INTO public.jobs VALUES ('merge_group:1001:2b9a620b52d24fbdc2b34fb350a34367af53f3c8', 'merge_group', 1, 1001, 'acme/widgets', 'a1c20e13-06eb-4868-a225-c730cf7170a1', '{"kind":"merge_group","head_sha":"2b9a620b52d24fbdc2b34fb350a34367af53f3c8","base_sha":"3c19eb2961d9d449e857615c28aa47615562bc87","head_ref":"refs/heads/gh-readonly-queue/main/pr-2-3c19eb2961d9d449e857615c28aa47615562bc87","base_ref":"refs/heads/main"}', 'done', NULL, NULL, false, 0, 0, NULL, 1798905117.163571, 1798905117.235931);
INSERT INTO public.jobs VALUES ('pull_request:1001:5', 'pull_request', 1, 1001, 'acme/widgets', 'fa60bfd0-b342-4900-96dc-3d0b1a181813', '{"kind":"pull_request","number":5,"head_sha":"6b4142e2e97b851a319b0fcab23709b40e3fc19f"}', 'failed', NULL, NULL, false, 0, 0, 'GitHub answered 502', 1798905117.241395, 1798905117.24684);
INSERT INTO public.jobs VALUES ('pull_request:1001:6', 'pull_request', 1, 1001, 'acme/widgets', '422ea26a-4e2c-4f14-9be0-05d8a694d9e4', '{"kind":"pull_request","number":6,"head_sha":"1c602ebc50cdb2284e1383ee41edcfe2344b11b5"}', 'queued', 1798905117.248526, NULL, false, 0, 0, NULL, 1798905117.248526, NULL);
INSERT INTO public.jobs VALUES ('command:1001:1076', 'command', 1, 1001, 'acme/widgets', '724b59cb-747d-4c35-afee-876a1d8cf3ee', '{"kind":"command","number":1,"sender":"maya","lines":["accept"],"comment_id":1076,"at":1798905117.248856}', 'queued', 1798905117.253341, NULL, false, 0, 0, NULL, 1798905117.253341, NULL);
INSERT INTO public.jobs VALUES ('push:1001:bab750c63a16012fe1e06fd51c0f4954fb54b098:4c5a97cc58e9', 'push', 1, 1001, 'acme/widgets', '809ded6e-43cc-4af6-9245-da6292929efe', '{"kind":"push","ref":"refs/heads/main","before":"3c19eb2961d9d449e857615c28aa47615562bc87","after":"bab750c63a16012fe1e06fd51c0f4954fb54b098","default_branch":"main"}', 'queued', 1798905117.254688, NULL, false, 0, 0, NULL, 1798905117.254688, NULL);

INSERT INTO public.labels VALUES (1, 1, '1f76c3126a636febe64810aaa1e1df84e6cb58695d17473f8c3fe7fe7e8e6da1', 'Add a retry limit to the uploader', 'why', true, 'maintainer', 1798905116.577709);
INSERT INTO public.labels VALUES (2, 1, 'e23b54d654eab10dc42f8692569d5bd4a48d0a526f304654a7050538489375ff', 'Cache the schema to speed up start-up', 'why', false, 'maintainer', 1798905116.765405);
INSERT INTO public.labels VALUES (3, 1, '35bafb1ce99aef3ab068afbaabae8f21fd9b9f02d3a9442e364fa92c0b3eeef0', 'stuff', 'what', false, 'admin', 1798905117.2581484);
INSERT INTO public.labels VALUES (4, 1, '35bafb1ce99aef3ab068afbaabae8f21fd9b9f02d3a9442e364fa92c0b3eeef0', 'stuff', 'why', false, 'admin', 1798905117.2581484);
INSERT INTO public.labels VALUES (5, 0, '74b42dce356d3f0bc18f1d8523c7f4e93fe2c8c20cce7b930340aeff56fea3b9', 'Regenerate the client of service 0', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (6, 0, 'ccbf8734fe9deb0b4bc5cabbb42a92185d29d25bd7b2c7eba5402793b77c449d', 'Regenerate the client of service 1', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (7, 0, 'd951c48b933a91211287d23e8067db9af5533e79a70c796ae543ea8a99093ed0', 'Regenerate the client of service 2', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (8, 0, '890a9a8c3237b480d873bf6a8df5a01d075cc4eb4dc283be64f1568f7e5d334c', 'Regenerate the client of service 3', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (9, 0, '5ca705ba1030403e034646baf21570b55327f8a8642f52261876fd9d40b50b30', 'Regenerate the client of service 4', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (10, 0, '903b08d62c4f71d7cd3c4e8e6a754a5a9335f96bcfa50c15aea30f84fa4f7aa0', 'Regenerate the client of service 5', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (11, 0, '05398e8f6a4172c7d70c62239f8021c36002c575325da435001ee2126a3b0a34', 'Regenerate the client of service 6', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (12, 0, 'd8cc80c3e9afb42ff5a15e55f6443b45c37c3c58e25c132849bc20e9652e4ce0', 'Regenerate the client of service 7', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (13, 0, 'baabf7358e03b1c30e0fca5de9b66b8728fd9b5bb5fa9d8df556c8914f08c2f8', 'Regenerate the client of service 8', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (14, 0, '4f03dddd44a0848dacf335df232dbe3d76a0a01be316060e16d674288a8a3795', 'Regenerate the client of service 9', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (15, 0, '0cc44f6564ce5fbdd301c88ffe9617db9f2bb633702cfab334920ff2ccf5ab67', 'Regenerate the client of service 10', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (16, 0, 'f757fa43a5a22ca0916b3c0a1793934fefaf69a59b5bc16a9fbad0f34386cdcc', 'Regenerate the client of service 11', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (17, 0, 'd99e45dea3099520db7496312619707a3fb549e9ef6cec1ee03b5f2a6c85b687', 'Regenerate the client of service 12', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (18, 0, 'c1e2975b68570e0e261b699fea1a8cdbb46e727ae39516ac70e5d333e8d35cbb', 'Regenerate the client of service 13', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (19, 0, '3e870ae6da71c3063a3e683bd4e63bc4c1cf77cb43fed7f2df2d2e579cc577f7', 'Regenerate the client of service 14', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (20, 0, 'cb03f4fe2ffd71fdcc3d3142933e6ce9117d714ea0276a7aa8d03bca21bd85ef', 'Regenerate the client of service 15', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (21, 0, '48aa1e9ea87763006698c58f6e24ee66a68ef86e8f78be819a95725592f5f934', 'Regenerate the client of service 16', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (22, 0, '7defd72fca89592476bc49bed2c5a284ce897318c2c3ab583e7a058ff869156d', 'Regenerate the client of service 17', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (23, 0, '9120dbf081ffe3c81d5eb0587b07ad6de0ee002b9d85c6133953a59b03d07ff2', 'Regenerate the client of service 18', 'routine', true, 'import', 1798905117.2602093);
INSERT INTO public.labels VALUES (24, 0, 'e375e814016e7517808266c1c074b5d213339f518b82b805469e99fe7ccdaa99', 'Regenerate the client of service 19', 'routine', true, 'import', 1798905117.2602093);

INSERT INTO public.model_parts VALUES ('team-0083a8ba', 'manifest.json', 0, '\x7b0a202022666f726d6174223a20312c0a2020226d6f64656c223a20227465616d222c0a20202262617365223a202268663a2f2f73656e74656e63652d7472616e73666f726d6572732f706172617068726173652d6d756c74696c696e6775616c2d4d696e694c4d2d4c31322d7632222c0a2020226f757470757473223a205b0a202020202277686174222c0a2020202022776879222c0a2020202022726f7574696e65220a20205d2c0a2020226c616e677561676573223a205b0a2020202022636a6b222c0a2020202022637972696c6c6963222c0a202020202268616e67756c222c0a20202020226c6174696e220a20205d2c0a2020226d61785f746f6b656e73223a203132382c0a202022617263686974656374757265223a207b0a20202020226b696e64223a202274696e79220a20207d2c0a20202263616c6962726174696f6e223a205b0a202020205b0a202020202020312e3534362c0a202020202020302e343333360a202020205d2c0a202020205b0a202020202020312e333639352c0a202020202020302e323732310a202020205d2c0a202020205b0a202020202020302e3638312c0a202020202020302e303930390a202020205d0a20205d2c0a2020227468726573686f6c6473223a207b0a20202020226c656e69656e74223a207b0a2020202020202277686174223a20302e313136382c0a20202020202022776879223a20302e302c0a20202020202022726f7574696e65223a20302e300a202020207d2c0a202020202262616c616e636564223a207b0a2020202020202277686174223a20302e313136382c0a20202020202022776879223a20302e303536342c0a20202020202022726f7574696e65223a20302e303831320a202020207d2c0a2020202022737472696374223a207b0a2020202020202277686174223a20302e352c0a20202020202022776879223a20302e352c0a20202020202022726f7574696e65223a20312e300a202020207d0a20207d2c0a20202273636f726573223a207b0a202020202276616c69646174696f6e223a207b0a202020202020226578616d706c6573223a20323530302c0a202020202020226163637572616379223a20302e393238382c0a20202020202022707265636973696f6e223a20302e383539322c0a20202020202022726563616c6c223a20302e373930352c0a202020202020226631223a20302e383233342c0a202020202020226d6163726f5f6631223a20302e383839342c0a202020202020226c656e69656e74223a207b0a20202020202020202266616c73655f616c61726d73223a20302e3030332c0a202020202020202022636175676874223a20302e333035340a2020202020207d2c0a2020202020202262616c616e636564223a207b0a20202020202020202266616c73655f616c61726d73223a20302e303139382c0a202020202020202022636175676874223a20302e353533330a2020202020207d2c0a20202020202022737472696374223a207b0a20202020202020202266616c73655f616c61726d73223a20302e323039352c0a202020202020202022636175676874223a20302e393635360a2020202020207d0a202020207d0a20207d2c0a202022747261696e696e67223a207b0a20202020226578616d706c6573223a2032303030302c0a202020202273656564223a20302c0a2020202022707265636973696f6e223a20226d697865645f62666c6f61743136222c0a202020202265706f636873223a20312c0a202020202272617465223a2033652d30352c0a202020202262617463685f73697a65223a2036342c0a202020202262616c616e6365223a2066616c73652c0a20202020227368617270223a20747275652c0a20202020226c616e6775616765223a206e756c6c2c0a20202020227374617274223a20227361797768792d3531666462346663222c0a2020202022686973746f7279223a207b0a20202020202022747261696e696e67223a205b0a2020202020202020302e323030393436383036303034363333390a2020202020205d2c0a2020202020202276616c69646174696f6e223a205b0a2020202020202020302e32343733303239373932333038383037340a2020202020205d2c0a202020202020227365636f6e6473223a203135382e303034303835373531393939380a202020207d0a20207d2c0a202022636865636b73756d223a202230303833613862613838363435653366633335366234663661333831313735613731353636666535306635323466373764653134346433336263336164666630220a7d0a');
INSERT INTO public.model_parts VALUES ('team-0083a8ba', 'model.onnx', 0, '\x08093ac6010a200a057461626c650a09746f6b656e5f6964731204726f777322064761746865720a380a04726f777312066c6f67697473220a5265647563654d65616e2a0b0a04617865734001a001072a0f0a086b65657064696d731800a00102120474696e792a1b08010803100142057461626c654a0c0000104100001041000010415a260a09746f6b656e5f69647312190a17080712130a07120562617463680a0812066c656e677468621d0a066c6f6769747312130a110801120d0a07120562617463680a02080342040a001011');
INSERT INTO public.model_parts VALUES ('team-0083a8ba', 'tokenizer.json', 0, '\x7b2276657273696f6e223a2022312e30222c20226d6f64656c223a207b2274797065223a2022576f72644c6576656c222c2022766f636162223a207b223f223a20307d2c2022756e6b5f746f6b656e223a20223f227d7d');

INSERT INTO public.models VALUES ('team-0083a8ba', '0083a8ba88645e3fc356b4f6a381175a71566fe50f524f77de144d33bc3adff0', NULL, 'passed', 'it did better on the held-out corrections', '[["strict macro-F1 on its validation set", null, 0.8894], ["false alarms on its validation set", null, 0.0198]]', true, 1798905117.281795);

INSERT INTO public.retrains VALUES (1, 'admin', 'promoted', NULL, 1798905177.377107, 23, '', 1, 'it did better', 'team-0083a8ba', 1798905117.377107, 1798905117.382389);

INSERT INTO public.statuses VALUES (1001, '578d9283ca503d77b707716d16f3ae71036236d2', 1, NULL, 'success', 'Say what changed: a reader cannot tell without opening the diff. Say why: what was wrong before this fix.', 1798905117.138698);
INSERT INTO public.statuses VALUES (1001, '3c19eb2961d9d449e857615c28aa47615562bc87', 1, NULL, 'success', 'The message passes.', 1798905117.1507215);

INSERT INTO public.verdicts VALUES (1, 1, 1001, 'acme/widgets', 'pull_request:1001:1', '070dafcb55881e67b7fce04cfb94faa33639b865', '1e86758b8ada36dc9c3b7738168eb864e2d655621cb72bc1e41093ffc14bea73', 'Limit upload retries to five

Without a limit, one corrupt file was retried forever and blocked every upload.', 'pass', 0.9997574635064883, 0.998609058023644, 0.04220391436444898, '[]', 'saywhy-e5c26274', 1798905116.46335);
INSERT INTO public.verdicts VALUES (2, 1, 1001, 'acme/widgets', 'pull_request:1001:1', 'ef9cb1abfdb1d45bb08bd2742f179591c8266187', '35bafb1ce99aef3ab068afbaabae8f21fd9b9f02d3a9442e364fa92c0b3eeef0', 'stuff', 'flagged', 0.010425295771331888, 0.0015206134172968122, 0.06500587337438901, '[{"rule": "what", "line": 1, "message": "Say what changed: a reader cannot tell without opening the diff."}, {"rule": "why", "line": 1, "message": "Say why: the problem solved, or what is gained."}]', 'saywhy-e5c26274', 1798905116.46335);
INSERT INTO public.verdicts VALUES (4, 1, 1001, 'acme/widgets', 'pull_request:1001:2', '23a63310b8e95a3702b44b2f22f3248de1561e88', '1f76c3126a636febe64810aaa1e1df84e6cb58695d17473f8c3fe7fe7e8e6da1', 'Add a retry limit to the uploader', 'flagged', 0.9999179264547782, 0.0018420123768694285, 0.02356409610269955, '[{"rule": "why", "line": 1, "message": "Say why: the problem solved, or what is gained."}]', 'saywhy-e5c26274', 1798905116.661063);
INSERT INTO public.verdicts VALUES (6, 1, 1001, 'acme/widgets', 'pull_request:1001:3', '6c8e459f96d9cf05e1fac5432df1066b42609e52', 'e23b54d654eab10dc42f8692569d5bd4a48d0a526f304654a7050538489375ff', 'Cache the schema to speed up start-up', 'pass', 0.9979423819427529, 0.9087459617642357, 0.009514181399582544, '[]', 'saywhy-e5c26274', 1798905116.8333416);
INSERT INTO public.verdicts VALUES (8, 1, 1001, 'acme/widgets', 'pull_request:1001:4', '2b669c9296380e84b1308058c9c5e6917a9510e9', '32e4caaf6344aea2380a7f150312f351897e2dc23de446b4e9c418298d1cbc97', 'wip', 'flagged', 0.01669222301688128, 0.0012422817190118063, 0.054780024811638794, '[{"rule": "wip", "line": 1, "message": "This is marked as unfinished: finish it, or drop the mark."}, {"rule": "what", "line": 1, "message": "Say what changed: a reader cannot tell without opening the diff."}, {"rule": "why", "line": 1, "message": "Say why: the problem solved, or what is gained."}]', 'saywhy-e5c26274', 1798905117.0482855);
INSERT INTO public.verdicts VALUES (9, 1, 1001, 'acme/widgets', 'push:1001:3c19eb2961d9d449e857615c28aa47615562bc87:0aa776829586', '578d9283ca503d77b707716d16f3ae71036236d2', '1c6e6c4c02e55178e85890fc9bbed4ce046415ec8122bf38f711b779184ae2a0', 'fix', 'flagged', 0.009936503571660593, 0.00457367353791216, 0.04730571323590388, '[{"rule": "what", "line": 1, "message": "Say what changed: a reader cannot tell without opening the diff."}, {"rule": "why", "line": 1, "message": "Say why: what was wrong before this fix."}]', 'saywhy-e5c26274', 1798905117.1123345);
INSERT INTO public.verdicts VALUES (10, 1, 1001, 'acme/widgets', 'push:1001:3c19eb2961d9d449e857615c28aa47615562bc87:0aa776829586', '3c19eb2961d9d449e857615c28aa47615562bc87', '51a161b0aa26cc90869cfae0cbd395db545a433a6bc6b03f86c14c410f2d25bc', 'Répare l''export

Les accents étaient perdus, car le fichier était lu en ASCII.', 'pass', 0.9996628582540195, 0.9977976736003438, 0.04528483097733421, '[]', 'saywhy-e5c26274', 1798905117.1123345);
INSERT INTO public.verdicts VALUES (11, 1, 1001, 'acme/widgets', 'merge_group:1001:2b9a620b52d24fbdc2b34fb350a34367af53f3c8', '2b9a620b52d24fbdc2b34fb350a34367af53f3c8', '1f76c3126a636febe64810aaa1e1df84e6cb58695d17473f8c3fe7fe7e8e6da1', 'Add a retry limit to the uploader', 'flagged', 0.9999179264547782, 0.0018420123768694285, 0.02356409610269955, '[{"rule": "why", "line": 1, "message": "Say why: the problem solved, or what is gained."}]', 'saywhy-e5c26274', 1798905117.226555);

INSERT INTO public.workers VALUES ('box-1', 'team-0083a8ba', NULL, 1798905117.384315);

SELECT pg_catalog.setval('public.activations_id_seq', 2, true);

SELECT pg_catalog.setval('public.decisions_id_seq', 4, true);

SELECT pg_catalog.setval('public.labels_id_seq', 24, true);

SELECT pg_catalog.setval('public.retrains_id_seq', 1, true);

SELECT pg_catalog.setval('public.verdicts_id_seq', 11, true);

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);

ALTER TABLE ONLY public.activations
    ADD CONSTRAINT pk_activations PRIMARY KEY (id);

ALTER TABLE ONLY public.cache
    ADD CONSTRAINT pk_cache PRIMARY KEY (installation_id, key);

ALTER TABLE ONLY public.counters
    ADD CONSTRAINT pk_counters PRIMARY KEY (name, label);

ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT pk_decisions PRIMARY KEY (id);

ALTER TABLE ONLY public.installations
    ADD CONSTRAINT pk_installations PRIMARY KEY (id);

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT pk_jobs PRIMARY KEY (subject);

ALTER TABLE ONLY public.labels
    ADD CONSTRAINT pk_labels PRIMARY KEY (id);

ALTER TABLE ONLY public.model_parts
    ADD CONSTRAINT pk_model_parts PRIMARY KEY (model, file, number);

ALTER TABLE ONLY public.models
    ADD CONSTRAINT pk_models PRIMARY KEY (name);

ALTER TABLE ONLY public.retrains
    ADD CONSTRAINT pk_retrains PRIMARY KEY (id);

ALTER TABLE ONLY public.statuses
    ADD CONSTRAINT pk_statuses PRIMARY KEY (repository_id, sha);

ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT pk_verdicts PRIMARY KEY (id);

ALTER TABLE ONLY public.workers
    ADD CONSTRAINT pk_workers PRIMARY KEY (name);

ALTER TABLE ONLY public.labels
    ADD CONSTRAINT uq_labels_mark UNIQUE (installation_id, digest, mark);

ALTER TABLE ONLY public.retrains
    ADD CONSTRAINT uq_retrains_under_way UNIQUE (under_way);

ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT uq_verdicts_subject_sha UNIQUE (subject, sha);

CREATE INDEX ix_cache_expires ON public.cache USING btree (expires_at);

CREATE INDEX ix_decisions_installation ON public.decisions USING btree (installation_id);

CREATE INDEX ix_decisions_message ON public.decisions USING btree (repository_id, digest);

CREATE INDEX ix_decisions_pull ON public.decisions USING btree (repository_id, number);

CREATE INDEX ix_jobs_due ON public.jobs USING btree (due_at);

CREATE INDEX ix_jobs_installation_due ON public.jobs USING btree (installation_id, due_at);

CREATE INDEX ix_jobs_state_finished ON public.jobs USING btree (state, finished_at);

CREATE INDEX ix_labels_digest ON public.labels USING btree (digest);

CREATE INDEX ix_statuses_installation ON public.statuses USING btree (installation_id);

CREATE INDEX ix_statuses_updated ON public.statuses USING btree (updated_at);

CREATE INDEX ix_verdicts_created ON public.verdicts USING btree (created_at);

CREATE INDEX ix_verdicts_installation ON public.verdicts USING btree (installation_id, id);

CREATE INDEX ix_verdicts_outcome ON public.verdicts USING btree (outcome, id);

CREATE INDEX ix_verdicts_repository ON public.verdicts USING btree (repository, id);
