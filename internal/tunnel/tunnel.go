// Package tunnel names the protocol by which the page reads a long response,
// such as a watch, from the pass-through over a WebSocket.
//
// Over HTTP/1.1 a browser allows six connections to a host across all its tabs,
// and each watch would hold one. WebSockets do not count, but the API server's
// own cannot carry Tables or say why they were refused.
//
// The page opens the request's URL, offering Protocol, the Accept header under
// AcceptPrefix and the token under BearerPrefix. The first message is the HTTP
// status in decimal; the rest is the body, ended by a normal close. The page
// sends an empty message for each AckEvery messages of the body that it has read.
package tunnel

const (
	// Header is set on the pass-through's responses to say that it speaks Protocol.
	Header = "Berth-Tunnel"
	// Protocol is the WebSocket subprotocol.
	Protocol = "v1.tunnel.berth.dev"
	// AcceptPrefix and BearerPrefix are followed by a value in unpadded base64url.
	AcceptPrefix = "base64url.accept.berth.dev."
	BearerPrefix = "base64url.bearer.authorization.k8s.io."

	// Window is how many messages may be unread, since a browser's WebSocket
	// cannot push back. AckEvery is how many one acknowledgement stands for.
	Window   = 64
	AckEvery = 16
)
