BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('4');
CREATE TABLE devices (
	token_hash TEXT NOT NULL,
	user_id INTEGER NOT NULL,
	expires DOUBLE NOT NULL,
	failures INTEGER NOT NULL,
	locked_until DOUBLE NOT NULL,
	PRIMARY KEY (token_hash),
	FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "devices" VALUES('3688b3d66a2fb526475952a8972d4e214031b73e377b7463d952a5bbcd61ee29',1,1.83045567314500021932e+09,0,0.0);
INSERT INTO "devices" VALUES('d7205981837f042d05aac64a952823c5b817ac8ff7adf0e020fb529dbf416dc9',1,1.83045567337720632549e+09,0,0.0);
CREATE TABLE logins (
	token_hash TEXT NOT NULL,
	user_id INTEGER NOT NULL,
	expires DOUBLE NOT NULL,
	PRIMARY KEY (token_hash),
	FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "logins" VALUES('3688b3d66a2fb526475952a8972d4e214031b73e377b7463d952a5bbcd61ee29',1,1.8015116731450002193e+09);
INSERT INTO "logins" VALUES('995b88a218adf4ab3052d7b9240e40644cd7aa29d9d70941814d6b1ec5c0c0bc',2,1.80151167315351033205e+09);
INSERT INTO "logins" VALUES('d0493eda9fc1b689d9fab540545d90545c41f454526a893f775e9ebc72ebd985',3,1.80151167315821576116e+09);
INSERT INTO "logins" VALUES('d7205981837f042d05aac64a952823c5b817ac8ff7adf0e020fb529dbf416dc9',1,1.80151167337720632555e+09);
CREATE TABLE moves (
	table_id TEXT NOT NULL,
	turn INTEGER NOT NULL,
	seat INTEGER NOT NULL,
	action TEXT NOT NULL,
	receipt TEXT,
	PRIMARY KEY (table_id, turn, seat),
	FOREIGN KEY(table_id) REFERENCES tables (id)
);
INSERT INTO "moves" VALUES('kgtcmtfn',0,0,'"rock"','be0c1a0954b598ca');
INSERT INTO "moves" VALUES('kgtcmtfn',0,1,'"paper"','2ce45d106ae5a814');
CREATE TABLE results (
	table_id TEXT NOT NULL,
	user_id INTEGER NOT NULL,
	game TEXT NOT NULL,
	finished DOUBLE NOT NULL,
	against TEXT NOT NULL,
	won BOOLEAN NOT NULL,
	rating_change DOUBLE, drawn BOOLEAN DEFAULT 0 NOT NULL, walk_out TEXT,
	PRIMARY KEY (table_id, user_id),
	FOREIGN KEY(table_id) REFERENCES tables (id),
	FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "results" VALUES('kgtcmtfn',2,'duel',1.79891967324131894106e+09,'bob (guest)',0,NULL,0,NULL);
INSERT INTO "results" VALUES('kgtcmtfn',3,'duel',1.79891967324131894106e+09,'ada (guest)',1,NULL,0,NULL);
CREATE TABLE room_players (
	room_id TEXT NOT NULL,
	user_id INTEGER NOT NULL,
	arrival INTEGER NOT NULL,
	name TEXT NOT NULL,
	name_key TEXT NOT NULL,
	progress TEXT NOT NULL,
	removed BOOLEAN NOT NULL,
	asked BOOLEAN NOT NULL,
	hand INTEGER,
	reaction_ms INTEGER,
	thrown_at DOUBLE,
	PRIMARY KEY (room_id, user_id),
	CONSTRAINT uq_room_players_name UNIQUE (room_id, name_key),
	FOREIGN KEY(room_id) REFERENCES rooms (id),
	FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "room_players" VALUES('86515df6f5b9cde4',2,1,'ada','ada','{}',0,0,NULL,NULL,1.79891967318010878563e+09);
INSERT INTO "room_players" VALUES('86515df6f5b9cde4',3,2,'bob','bob','{}',0,0,NULL,NULL,1.79891967318021416661e+09);
INSERT INTO "room_players" VALUES('d4dcdf4f140a5d2d',2,1,'ada','ada','{}',0,0,NULL,NULL,1.79891967319527125357e+09);
INSERT INTO "room_players" VALUES('d4dcdf4f140a5d2d',3,2,'bob','bob','{}',0,0,NULL,NULL,1.79891967319537854188e+09);
INSERT INTO "room_players" VALUES('e3aa989dd8bf6681',2,1,'ada','ada','{}',0,0,NULL,NULL,1.7989196732105207443e+09);
INSERT INTO "room_players" VALUES('e3aa989dd8bf6681',3,2,'bob','bob','{}',0,0,NULL,NULL,1.79891967321061944963e+09);
INSERT INTO "room_players" VALUES('e496ae9007e13fe3',2,1,'ada','ada','{}',0,0,NULL,NULL,1.7989196732249593735e+09);
INSERT INTO "room_players" VALUES('e496ae9007e13fe3',3,2,'bob','bob','{}',0,0,NULL,NULL,1.79891967322506070138e+09);
CREATE TABLE room_rounds (
	room_id TEXT NOT NULL,
	round INTEGER NOT NULL,
	throws TEXT NOT NULL,
	PRIMARY KEY (room_id, round),
	FOREIGN KEY(room_id) REFERENCES rooms (id)
);
INSERT INTO "room_rounds" VALUES('86515df6f5b9cde4',1,'[["bob",{"round":1,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798919673.1774218,null,null],["ada",{"round":1,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798919673.1763086,null,null]]');
INSERT INTO "room_rounds" VALUES('86515df6f5b9cde4',2,'[["bob",{"round":2,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798919673.1802142,null,null],["ada",{"round":2,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798919673.1801088,null,null]]');
INSERT INTO "room_rounds" VALUES('d4dcdf4f140a5d2d',1,'[["ada",{"round":1,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798919673.1922789,null,[1,0]],["bob",{"round":1,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798919673.1928446,null,[1,1]]]');
INSERT INTO "room_rounds" VALUES('d4dcdf4f140a5d2d',2,'[["bob",{"round":2,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798919673.1953785,null,[1,1]],["ada",{"round":2,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798919673.1952713,null,[1,0]]]');
INSERT INTO "room_rounds" VALUES('e3aa989dd8bf6681',1,'[["ada",{"round":1,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798919673.2060764,null,null],["bob",{"round":1,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798919673.2061977,null,null]]');
INSERT INTO "room_rounds" VALUES('e3aa989dd8bf6681',2,'[["ada",{"round":2,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798919673.2083018,null,null],["bob",{"round":2,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798919673.208412,null,null]]');
INSERT INTO "room_rounds" VALUES('e3aa989dd8bf6681',3,'[["ada",{"round":3,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798919673.2105207,null,null],["bob",{"round":3,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798919673.2106194,null,null]]');
INSERT INTO "room_rounds" VALUES('e496ae9007e13fe3',1,'[["ada",{"round":1,"opponent":"bob","hand":"fire","opponent_hand":"grass","result":"win","missed":false,"opponent_missed":false},1798919673.2220845,null,[null,2]],["bob",{"round":1,"opponent":"ada","hand":"grass","opponent_hand":"fire","result":"loss","missed":false,"opponent_missed":false},1798919673.2227821,null,[null,0]]]');
INSERT INTO "room_rounds" VALUES('e496ae9007e13fe3',2,'[["bob",{"round":2,"opponent":"ada","hand":"grass","opponent_hand":"fire","result":"loss","missed":false,"opponent_missed":false},1798919673.2250607,null,[null,0]],["ada",{"round":2,"opponent":"bob","hand":"fire","opponent_hand":"grass","result":"win","missed":false,"opponent_missed":false},1798919673.2249594,null,[null,2]]]');
CREATE TABLE room_states (
	room_id TEXT NOT NULL,
	state TEXT NOT NULL,
	PRIMARY KEY (room_id),
	FOREIGN KEY(room_id) REFERENCES rooms (id)
);
INSERT INTO "room_states" VALUES('86515df6f5b9cde4','{"options":{"format":"rounds","rounds":2,"against":"classmates","clock":15.0},"seed":1589832990746255438,"entries":{"2":{"name":"ada","results":[0,0,2],"own_results":[0,0,2],"hands":[2,0,0],"responses":[[0,0,0],[0,0,0],[1,0,0]],"last":{"round":2,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},"chosen":"00"},"3":{"name":"bob","results":[2,0,0],"own_results":[2,0,0],"hands":[0,2,0],"responses":[[1,0,0],[0,0,0],[0,0,0]],"last":{"round":2,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},"chosen":"11"}},"round":2,"finished_rounds":2,"pairs":[],"groups":[],"duels":[],"bracket":[],"version":1}');
INSERT INTO "room_states" VALUES('d4dcdf4f140a5d2d','{"options":{"format":"rounds","rounds":2,"against":"classmates","clock":15.0,"hands":5,"group_size":2},"seed":4570430350316624166,"entries":{"2":{"name":"ada","results":[0,0,2],"own_results":[0,0,2],"hands":[2,0,0,0,0],"responses":[[0,0,0],[0,0,0],[1,0,0]],"last":{"round":2,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},"chosen":"00","group":1},"3":{"name":"bob","results":[2,0,0],"own_results":[2,0,0],"hands":[0,2,0,0,0],"responses":[[1,0,0],[0,0,0],[0,0,0]],"last":{"round":2,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},"chosen":"11","group":1}},"round":2,"finished_rounds":2,"pairs":[],"groups":[],"duels":[],"bracket":[],"version":1}');
INSERT INTO "room_states" VALUES('e3aa989dd8bf6681','{"options":{"format":"cup","rounds":20,"against":"classmates","clock":15.0},"seed":3667155952579287542,"entries":{"2":{"name":"ada","results":[0,0,3],"own_results":[0,0,3],"hands":[3,0,0],"responses":[[0,0,0],[0,0,0],[2,0,0]],"last":{"round":3,"opponent":"bob","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},"note":"You lost the duel, 3 to 0.","chosen":"000"},"3":{"name":"bob","results":[3,0,0],"own_results":[3,0,0],"hands":[0,3,0],"responses":[[2,0,0],[0,0,0],[0,0,0]],"last":{"round":3,"opponent":"ada","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},"note":"You won the duel, 3 to 0.","chosen":"111"}},"round":3,"finished_rounds":3,"pairs":[],"groups":[[3],[2]],"duels":[],"bracket":[[{"players":[2,3],"best_place":1,"group_size":2,"wins":[0,3],"throws":3,"winner":1,"decided_by":"","last_hands":[0,1]}]],"version":1}');
INSERT INTO "room_states" VALUES('e496ae9007e13fe3','{"options":{"format":"rounds","rounds":2,"against":"classmates","clock":15.0,"hands":[{"name":"fire","beats":[1],"pays":2,"picture":""},{"name":"grass","beats":[2],"pays":1,"picture":""},{"name":"water","beats":[0],"pays":1,"picture":""}]},"seed":309691158184677102,"entries":{"2":{"name":"ada","results":[2,0,0],"own_results":[2,0,0],"hands":[2,0,0],"responses":[[1,0,0],[0,0,0],[0,0,0]],"last":{"round":2,"opponent":"bob","hand":"fire","opponent_hand":"grass","result":"win","missed":false,"opponent_missed":false},"chosen":"00","bonus":[2,0]},"3":{"name":"bob","results":[0,0,2],"own_results":[0,0,2],"hands":[0,2,0],"responses":[[0,0,0],[0,0,0],[1,0,0]],"last":{"round":2,"opponent":"ada","hand":"grass","opponent_hand":"fire","result":"loss","missed":false,"opponent_missed":false},"chosen":"11","bonus":[0,2]}},"round":2,"finished_rounds":2,"pairs":[],"groups":[],"duels":[],"bracket":[],"version":1}');
CREATE TABLE rooms (
	id TEXT NOT NULL,
	code TEXT NOT NULL,
	host_id INTEGER NOT NULL,
	options TEXT NOT NULL,
	status TEXT NOT NULL,
	version INTEGER NOT NULL,
	round INTEGER NOT NULL,
	awaited INTEGER NOT NULL,
	arrivals INTEGER NOT NULL,
	locked BOOLEAN NOT NULL,
	deadline DOUBLE,
	paused_with DOUBLE,
	expires DOUBLE NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (code),
	FOREIGN KEY(host_id) REFERENCES users (id)
);
INSERT INTO "rooms" VALUES('86515df6f5b9cde4','UFC34X',1,'{"format":"rounds","rounds":2,"against":"classmates","clock":15}','over',3,2,0,2,0,NULL,NULL,1.80012927316077589985e+09);
INSERT INTO "rooms" VALUES('d4dcdf4f140a5d2d','PKDEPK',1,'{"format":"rounds","rounds":2,"against":"classmates","clock":15,"hands":5,"group_size":2}','over',3,2,0,2,0,NULL,NULL,1.80012927318577146528e+09);
INSERT INTO "rooms" VALUES('e3aa989dd8bf6681','AXRSRG',1,'{"format":"cup","rounds":20,"against":"classmates","clock":15}','over',4,3,0,2,0,NULL,NULL,1.80012927320020961752e+09);
INSERT INTO "rooms" VALUES('e496ae9007e13fe3','YASE84',1,'{"format":"rounds","rounds":2,"against":"classmates","clock":15,"hands":[{"name":"fire","beats":[1],"pays":2,"picture":""},{"name":"grass","beats":[2],"pays":1,"picture":""},{"name":"water","beats":[0],"pays":1,"picture":""}]}','over',3,2,0,2,0,NULL,NULL,1.80012927321575689314e+09);
CREATE TABLE tables (
	id TEXT NOT NULL,
	version INTEGER NOT NULL,
	status TEXT NOT NULL,
	opened DOUBLE NOT NULL,
	seating TEXT NOT NULL,
	"match" TEXT NOT NULL, deadline DOUBLE,
	PRIMARY KEY (id)
);
INSERT INTO "tables" VALUES('kgtcmtfn',6,'over',1.79891967322975778582e+09,'{"game":"duel","options":{"hands":3,"first_to":1},"seats":[{"name":"ada","user":2,"guest":true,"away_since":1798919673.2461443,"acted":true},{"name":"bob","user":3,"guest":true,"away_since":1798919673.2443223,"acted":true}],"spectators":[],"previous":null,"rematch":null,"invited":[],"clock":null,"moved_at":1798919673.241319,"ending":null,"winners":null,"leavers":[]}','{"format":"rps_widgets save","version":2,"game_version":1,"game":"duel","seed":1901412060810064544,"turn":1,"seats":["person","person"],"earliest_turns":[1,1],"state":{"score":{"options":{"hands":3,"first_to":1},"wins":[0,1],"rounds":1,"throws":[[0,1]]},"sealed":[null,null]}}',NULL);
CREATE TABLE taken_names (
	"key" TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "taken_names" VALUES('teacher');
CREATE TABLE users (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	account TEXT,
	password_hash TEXT,
	failures INTEGER NOT NULL,
	locked_until DOUBLE NOT NULL,
	rating DOUBLE,
	rated_games INTEGER NOT NULL,
	present BOOLEAN NOT NULL,
	seen_at DOUBLE NOT NULL,
	table_id TEXT,
	PRIMARY KEY (id),
	UNIQUE (account)
);
INSERT INTO "users" VALUES(1,'teacher','teacher','$argon2id$v=19$m=19456,t=2,p=1$l1KP2ngpdDfVeV3waV3A2A$C5toOXbM32p8z7YO4pgAnxljTHThhgwr7lrIt10VdFk',0,0.0,NULL,0,0,1.79891967339815354344e+09,NULL);
INSERT INTO "users" VALUES(2,'ada',NULL,NULL,0,0.0,NULL,0,0,1.79891967324614429472e+09,'kgtcmtfn');
INSERT INTO "users" VALUES(3,'bob',NULL,NULL,0,0.0,NULL,0,0,1.79891967324432229991e+09,'kgtcmtfn');
CREATE INDEX ix_users_table_id ON users (table_id);
CREATE INDEX ix_users_present ON users (present);
CREATE INDEX ix_users_rating ON users (rating);
CREATE INDEX ix_logins_expires ON logins (expires);
CREATE INDEX ix_tables_status ON tables (status, opened);
CREATE INDEX ix_results_user ON results (user_id, finished);
CREATE INDEX ix_tables_deadline ON tables (deadline);
CREATE INDEX ix_logins_user_id ON logins (user_id);
CREATE INDEX ix_rooms_expires ON rooms (expires);
CREATE INDEX ix_rooms_deadline ON rooms (deadline);
CREATE INDEX ix_rooms_host_id ON rooms (host_id);
CREATE INDEX ix_room_players_user_id ON room_players (user_id);
COMMIT;
