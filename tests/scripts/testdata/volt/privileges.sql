-- @weir only from here
CREATE ROLE clerk;
CREATE ROLE guest;
CREATE ROLE keeper;
GRANT CREATE ON SCHEMA public TO keeper, guest;
SET ROLE keeper;
CREATE TABLE sale (id serial PRIMARY KEY, seller text, price int CHECK (price > 0));
CREATE PROCEDURE sell ALLOW clerk AS BEGIN INSERT INTO sale (seller, price) VALUES (?, ?); SELECT seller, price, current_user FROM sale ORDER BY id; END;
-- A procedure lends its owner's privileges to those who may call it, and only there.
SET ROLE clerk;
CALL sell('ann', 1);
--> seller text | price integer | current_user name
--> ann | 1 | clerk
SELECT * FROM sale;
--> ERROR 42501
SELECT nextval('sale_id_seq');
--> ERROR 42501
CALL sell(nextval('sale_id_seq')::text, 1);
--> ERROR 42501
CALL sale.insert(9, 'ann', 1);
--> ERROR 42501
CALL sale.select(1);
--> ERROR 42501
DROP PROCEDURE sell;
--> ERROR 42501
SET ROLE guest;
CALL sell('bob', 2);
--> ERROR 42501
CREATE PROCEDURE peek AS SELECT * FROM sale;
--> ERROR 42501
CREATE OR REPLACE PROCEDURE sell AS SELECT 1;
--> ERROR 42501
GRANT EXECUTE ON PROCEDURE sell TO guest;
--> ERROR 42501
SET ROLE keeper;
GRANT EXECUTE ON PROCEDURE sell TO guest;
GRANT SELECT ON PROCEDURE sell TO guest;
--> ERROR 0LP01
REVOKE ALL ON PROCEDURE sell FROM clerk;
GRANT SELECT ON sale TO guest;
-- Policies are those of the caller.
CREATE POLICY own ON sale USING (seller = current_user);
SET ROLE guest;
CALL sell('guest', 3);
--> seller text | price integer | current_user name
--> guest | 3 | guest
CALL sell('ann', 3);
--> ERROR 42501
CALL sale.select(1);
--> id integer | seller text | price integer
CREATE PROCEDURE peek AS SELECT count(*) FROM sale;
CALL peek();
--> count bigint
--> 1
-- An owner cannot reach, through a caller, the rows that are hidden from it.
RESET ROLE;
CALL peek();
--> ERROR 42501
SET ROLE clerk;
CALL sell('clerk', 4);
--> ERROR 42501
-- The owner's privileges are checked at each call.
SET ROLE keeper;
REVOKE SELECT ON sale FROM guest;
SET ROLE guest;
CALL peek();
--> ERROR 42501
RESET ROLE;
SELECT proname, proowner::regrole, prosecdef, proacl FROM pg_proc WHERE prokind = 'p' ORDER BY 1;
--> proname name | proowner regrole | prosecdef boolean | proacl aclitem[]
--> peek | guest | t | NULL
--> sell | keeper | t | {keeper=X/keeper,guest=X/keeper}
REVOKE CREATE ON SCHEMA public FROM guest;
-- @wording on
DROP ROLE guest;
--> ERROR 2BP01: role "guest" cannot be dropped because some objects depend on it
--> DETAIL: privileges for procedure sell\nowner of procedure peek
