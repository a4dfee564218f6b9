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
INSERT INTO "devices" VALUES('4710397196b4f3c8a5f20050c647ca3fbbe58c69e4e169430c327c235f144eba',1,1.82976411251833415028e+09,0,0.0);
INSERT INTO "devices" VALUES('46ca4bfb0f12b337da16b814bba1b4dc523420feaec333039edc0ee9c13bee85',2,1.82976411278998231891e+09,0,0.0);
INSERT INTO "devices" VALUES('740f3b65c69bfa03515fb8eac814fe8348d5c5b366e2d59eb29bc12eea49bed3',3,1.82982579600147581095e+09,0,0.0);
CREATE TABLE logins (
	token_hash TEXT NOT NULL,
	user_id INTEGER NOT NULL,
	expires DOUBLE NOT NULL,
	PRIMARY KEY (token_hash),
	FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "logins" VALUES('4710397196b4f3c8a5f20050c647ca3fbbe58c69e4e169430c327c235f144eba',1,1.80082011251833415035e+09);
INSERT INTO "logins" VALUES('46ca4bfb0f12b337da16b814bba1b4dc523420feaec333039edc0ee9c13bee85',2,1.80082011278998231889e+09);
INSERT INTO "logins" VALUES('740f3b65c69bfa03515fb8eac814fe8348d5c5b366e2d59eb29bc12eea49bed3',3,1.80088179600147581093e+09);
INSERT INTO "logins" VALUES('488ebcb00ce667ce9f5cd3a66417c98babfb35efa03e59fac9131dee9933bc1a',4,1800881796.02696);
INSERT INTO "logins" VALUES('53f2fb604ef605e36404fdde709a44129a1a9a5114ce41c590e32eade5fdbc46',5,1.80088179603880500787e+09);
CREATE TABLE moves (
	table_id TEXT NOT NULL,
	turn INTEGER NOT NULL,
	seat INTEGER NOT NULL,
	action TEXT NOT NULL,
	receipt TEXT,
	PRIMARY KEY (table_id, turn, seat),
	FOREIGN KEY(table_id) REFERENCES tables (id)
);
INSERT INTO "moves" VALUES('j7nnhdhw',0,0,'"paper"','ee48e952d9efc54c');
INSERT INTO "moves" VALUES('j7nnhdhw',0,1,'"rock"','f66be2058e6dbe62');
INSERT INTO "moves" VALUES('t5z6pm2u',0,0,'"scissors"','2a0721d4a8b84786');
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
INSERT INTO "results" VALUES('j7nnhdhw',1,'duel',1.79822811292582964903e+09,'bob',1,16.0,0,NULL);
INSERT INTO "results" VALUES('j7nnhdhw',2,'duel',1.79822811292582964903e+09,'ada',0,-16.0,0,NULL);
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
INSERT INTO "room_players" VALUES('1de933d840443a76',4,1,'cy','cy','{"stage":"Round 2 of 2","losses":1,"place":2,"players":2,"last":{"round":1,"opponent":"dee","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false}}',0,1,2,NULL,1.7982897961396467686e+09);
INSERT INTO "room_players" VALUES('1de933d840443a76',5,2,'dee','dee','{"stage":"Round 2 of 2","wins":1,"place":1,"players":2,"last":{"round":1,"opponent":"cy","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false}}',0,1,NULL,NULL,1.79828979612194848058e+09);
CREATE TABLE room_rounds (
	room_id TEXT NOT NULL,
	round INTEGER NOT NULL,
	throws TEXT NOT NULL,
	PRIMARY KEY (room_id, round),
	FOREIGN KEY(room_id) REFERENCES rooms (id)
);
INSERT INTO "room_rounds" VALUES('1de933d840443a76',1,'[["cy",{"round":1,"opponent":"dee","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false},1798289796.1137993,null],["dee",{"round":1,"opponent":"cy","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false},1798289796.1219485,null]]');
CREATE TABLE room_states (
	room_id TEXT NOT NULL,
	state TEXT NOT NULL,
	PRIMARY KEY (room_id),
	FOREIGN KEY(room_id) REFERENCES rooms (id)
);
INSERT INTO "room_states" VALUES('1de933d840443a76','{"options":{"format":"rounds","rounds":2,"against":"classmates","clock":600.0},"seed":3163055421061911293,"entries":{"4":{"name":"cy","results":[0,0,1],"own_results":[0,0,1],"hands":[1,0,0],"responses":[[0,0,0],[0,0,0],[0,0,0]],"last":{"round":1,"opponent":"dee","hand":"rock","opponent_hand":"paper","result":"loss","missed":false,"opponent_missed":false}},"5":{"name":"dee","results":[1,0,0],"own_results":[1,0,0],"hands":[0,1,0],"responses":[[0,0,0],[0,0,0],[0,0,0]],"last":{"round":1,"opponent":"cy","hand":"paper","opponent_hand":"rock","result":"win","missed":false,"opponent_missed":false}}},"round":2,"finished_rounds":1,"pairs":[[5,4]],"groups":[],"duels":[],"bracket":[]}');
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
INSERT INTO "rooms" VALUES('1de933d840443a76','GQK6XX',3,'{"format":"rounds","rounds":2,"against":"classmates","clock":600.0}','paused',3,2,1,2,0,NULL,6.01478217601776123059e+02,4.95188979605244064324e+09);
CREATE TABLE tables (
	id TEXT NOT NULL,
	version INTEGER NOT NULL,
	status TEXT NOT NULL,
	opened DOUBLE NOT NULL,
	seating TEXT NOT NULL,
	"match" TEXT NOT NULL, deadline DOUBLE,
	PRIMARY KEY (id)
);
INSERT INTO "tables" VALUES('j7nnhdhw',6,'closed',1.79822811284897780413e+09,'{"game":"duel","options":{"hands":3,"first_to":1},"seats":[{"name":"ada","user":1,"left":true},{"name":"bob","user":2,"left":true}],"spectators":[],"previous":null,"rematch":null}','{"format":"rps_widgets save","version":1,"game":"duel","seed":6154139285448852597,"turn":1,"seats":["person","person"],"state":{"score":{"options":{"hands":3,"first_to":1},"wins":[1,0],"rounds":1,"throws":[[1,0]]},"sealed":[null,null]}}',NULL);
INSERT INTO "tables" VALUES('t5z6pm2u',5,'playing',1.79822811296702742573e+09,'{"game": "duel", "options": {"hands": 3, "first_to": 3}, "seats": [{"name": "ada", "user": 1, "away_since": 1798228113.0727928, "acted": true}, {"name": "bob", "user": 2, "away_since": 1798228113.0471647}], "spectators": [], "previous": null, "rematch": null}','{"format":"rps_widgets save","version":1,"game":"duel","seed":3183924858113000370,"turn":0,"seats":["person","person"],"state":{"score":{"options":{"hands":3,"first_to":3},"wins":[0,0],"rounds":0,"throws":[]},"sealed":[2,null]}}',NULL);
CREATE TABLE taken_names (
	"key" TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "taken_names" VALUES('ada');
INSERT INTO "taken_names" VALUES('bob');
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
INSERT INTO "users" VALUES(1,'ada','ada','$argon2id$v=19$m=19456,t=2,p=1$bj0RqvFIaj7Cy6IoauGKJw$GCTLsMpLOEAFVo9AWKp1nfcKvZsZ+cq86gEG/M9yssE',0,0.0,1016.0,1,0,1.79822811307279276852e+09,'t5z6pm2u');
INSERT INTO "users" VALUES(2,'bob','bob','$argon2id$v=19$m=19456,t=2,p=1$yOVPKAsv3fTQXLpB9LlLMg$yPyZ/XPkoh/2D2IofGkFnmYFIFUgy/pPdROJoFtV9fU',0,0.0,984.0,1,0,1.7982281130471646786e+09,'t5z6pm2u');
INSERT INTO "users" VALUES(3,'teacher','teacher','$argon2id$v=19$m=19456,t=2,p=1$ALLTWFaZzdUXDxHzoZhOpQ$JlUEidxBxqHHR6R8fmhjaRqehHzzlC5AQ7dXbIHrWJ0',0,0.0,NULL,0,0,1.79828979617129397399e+09,NULL);
INSERT INTO "users" VALUES(4,'cy',NULL,NULL,0,0.0,NULL,0,0,1.79828979616963982582e+09,NULL);
INSERT INTO "users" VALUES(5,'dee',NULL,NULL,0,0.0,NULL,0,0,1.79828979615972161295e+09,NULL);
CREATE INDEX ix_users_present ON users (present);
CREATE INDEX ix_users_table_id ON users (table_id);
CREATE INDEX ix_users_rating ON users (rating);
CREATE INDEX ix_logins_expires ON logins (expires);
CREATE INDEX ix_tables_status ON tables (status, opened);
CREATE INDEX ix_results_user ON results (user_id, finished);
CREATE INDEX ix_tables_deadline ON tables (deadline);
CREATE INDEX ix_logins_user_id ON logins (user_id);
CREATE INDEX ix_rooms_deadline ON rooms (deadline);
CREATE INDEX ix_rooms_host_id ON rooms (host_id);
CREATE INDEX ix_rooms_expires ON rooms (expires);
CREATE INDEX ix_room_players_user_id ON room_players (user_id);
COMMIT;
