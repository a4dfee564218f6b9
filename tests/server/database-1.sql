BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE logins (
	token_hash TEXT NOT NULL,
	user_id INTEGER NOT NULL,
	expires DOUBLE NOT NULL,
	PRIMARY KEY (token_hash),
	FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "logins" VALUES('4710397196b4f3c8a5f20050c647ca3fbbe58c69e4e169430c327c235f144eba',1,1.80082011251833415035e+09);
INSERT INTO "logins" VALUES('46ca4bfb0f12b337da16b814bba1b4dc523420feaec333039edc0ee9c13bee85',2,1.80082011278998231889e+09);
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
	rating_change DOUBLE,
	PRIMARY KEY (table_id, user_id),
	FOREIGN KEY(table_id) REFERENCES tables (id),
	FOREIGN KEY(user_id) REFERENCES users (id)
);
INSERT INTO "results" VALUES('j7nnhdhw',1,'duel',1.79822811292582964903e+09,'bob',1,16.0);
INSERT INTO "results" VALUES('j7nnhdhw',2,'duel',1.79822811292582964903e+09,'ada',0,-16.0);
CREATE TABLE tables (
	id TEXT NOT NULL,
	version INTEGER NOT NULL,
	status TEXT NOT NULL,
	opened DOUBLE NOT NULL,
	seating TEXT NOT NULL,
	"match" TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "tables" VALUES('j7nnhdhw',6,'closed',1.79822811284897780413e+09,'{"game":"duel","options":{"hands":3,"first_to":1},"seats":[{"name":"ada","user":1,"left":true},{"name":"bob","user":2,"left":true}],"spectators":[],"previous":null,"rematch":null}','{"format":"rps_widgets save","version":1,"game":"duel","seed":6154139285448852597,"turn":1,"seats":["person","person"],"state":{"score":{"options":{"hands":3,"first_to":1},"wins":[1,0],"rounds":1,"throws":[[1,0]]},"sealed":[null,null]}}');
INSERT INTO "tables" VALUES('t5z6pm2u',5,'playing',1.79822811296702742573e+09,'{"game":"duel","options":{"hands":3,"first_to":3},"seats":[{"name":"ada","user":1,"away_since":1798228113.0727928},{"name":"bob","user":2,"away_since":1798228113.0471647}],"spectators":[],"previous":null,"rematch":null}','{"format":"rps_widgets save","version":1,"game":"duel","seed":3183924858113000370,"turn":0,"seats":["person","person"],"state":{"score":{"options":{"hands":3,"first_to":3},"wins":[0,0],"rounds":0,"throws":[]},"sealed":[2,null]}}');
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
CREATE INDEX ix_users_present ON users (present);
CREATE INDEX ix_users_table_id ON users (table_id);
CREATE INDEX ix_users_rating ON users (rating);
CREATE INDEX ix_logins_expires ON logins (expires);
CREATE INDEX ix_tables_status ON tables (status, opened);
CREATE INDEX ix_results_user ON results (user_id, finished);
COMMIT;
