// Package framesql is the database/sql driver "frames". A query is one frame to the backend, and its result is one row
// of one column.
package framesql

import (
	"bufio"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"

	"services/frame"
)

func init() { sql.Register("frames", frameDriver{}) }

type frameDriver struct{}

func (frameDriver) Open(address string) (driver.Conn, error) {
	socket, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return &conn{socket, bufio.NewReader(socket)}, nil
}

type conn struct {
	socket net.Conn
	reader *bufio.Reader
}

func (c *conn) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (c *conn) Begin() (driver.Tx, error)           { return nil, errors.ErrUnsupported }
func (c *conn) Close() error                        { return c.socket.Close() }

func (c *conn) QueryContext(_ context.Context, query string, _ []driver.NamedValue) (driver.Rows, error) {
	value, err := frame.Call(c.socket, c.reader, []byte(query))
	return &rows{value}, err
}

type rows struct{ unread []byte }

func (r *rows) Columns() []string { return []string{"value"} }
func (r *rows) Close() error      { return nil }

func (r *rows) Next(row []driver.Value) error {
	if r.unread == nil {
		return io.EOF
	}
	row[0] = r.unread
	r.unread = nil
	return nil
}
