var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// node_modules/json-rpc-2.0/dist/models.js
var require_models = __commonJS({
  "node_modules/json-rpc-2.0/dist/models.js"(exports) {
    "use strict";
    var __extends = exports && exports.__extends || /* @__PURE__ */ (function() {
      var extendStatics = function(d, b) {
        extendStatics = Object.setPrototypeOf || { __proto__: [] } instanceof Array && function(d2, b2) {
          d2.__proto__ = b2;
        } || function(d2, b2) {
          for (var p in b2) if (Object.prototype.hasOwnProperty.call(b2, p)) d2[p] = b2[p];
        };
        return extendStatics(d, b);
      };
      return function(d, b) {
        if (typeof b !== "function" && b !== null)
          throw new TypeError("Class extends value " + String(b) + " is not a constructor or null");
        extendStatics(d, b);
        function __() {
          this.constructor = d;
        }
        d.prototype = b === null ? Object.create(b) : (__.prototype = b.prototype, new __());
      };
    })();
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.createJSONRPCNotification = exports.createJSONRPCRequest = exports.createJSONRPCSuccessResponse = exports.createJSONRPCErrorResponse = exports.JSONRPCErrorCode = exports.JSONRPCErrorException = exports.isJSONRPCResponses = exports.isJSONRPCResponse = exports.isJSONRPCRequests = exports.isJSONRPCRequest = exports.isJSONRPCID = exports.JSONRPC = void 0;
    exports.JSONRPC = "2.0";
    var isJSONRPCID = function(id) {
      return typeof id === "string" || typeof id === "number" || id === null;
    };
    exports.isJSONRPCID = isJSONRPCID;
    var isJSONRPCRequest = function(payload) {
      return payload.jsonrpc === exports.JSONRPC && payload.method !== void 0 && payload.result === void 0 && payload.error === void 0;
    };
    exports.isJSONRPCRequest = isJSONRPCRequest;
    var isJSONRPCRequests = function(payload) {
      return Array.isArray(payload) && payload.every(exports.isJSONRPCRequest);
    };
    exports.isJSONRPCRequests = isJSONRPCRequests;
    var isJSONRPCResponse = function(payload) {
      return payload.jsonrpc === exports.JSONRPC && payload.id !== void 0 && (payload.result !== void 0 || payload.error !== void 0);
    };
    exports.isJSONRPCResponse = isJSONRPCResponse;
    var isJSONRPCResponses = function(payload) {
      return Array.isArray(payload) && payload.every(exports.isJSONRPCResponse);
    };
    exports.isJSONRPCResponses = isJSONRPCResponses;
    var createJSONRPCError = function(code, message, data) {
      var error = { code, message };
      if (data != null) {
        error.data = data;
      }
      return error;
    };
    var JSONRPCErrorException = (
      /** @class */
      (function(_super) {
        __extends(JSONRPCErrorException2, _super);
        function JSONRPCErrorException2(message, code, data) {
          var _this = _super.call(this, message) || this;
          Object.setPrototypeOf(_this, JSONRPCErrorException2.prototype);
          _this.code = code;
          _this.data = data;
          return _this;
        }
        JSONRPCErrorException2.prototype.toObject = function() {
          return createJSONRPCError(this.code, this.message, this.data);
        };
        return JSONRPCErrorException2;
      })(Error)
    );
    exports.JSONRPCErrorException = JSONRPCErrorException;
    var JSONRPCErrorCode;
    (function(JSONRPCErrorCode2) {
      JSONRPCErrorCode2[JSONRPCErrorCode2["ParseError"] = -32700] = "ParseError";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InvalidRequest"] = -32600] = "InvalidRequest";
      JSONRPCErrorCode2[JSONRPCErrorCode2["MethodNotFound"] = -32601] = "MethodNotFound";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InvalidParams"] = -32602] = "InvalidParams";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InternalError"] = -32603] = "InternalError";
    })(JSONRPCErrorCode = exports.JSONRPCErrorCode || (exports.JSONRPCErrorCode = {}));
    var createJSONRPCErrorResponse = function(id, code, message, data) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        error: createJSONRPCError(code, message, data)
      };
    };
    exports.createJSONRPCErrorResponse = createJSONRPCErrorResponse;
    var createJSONRPCSuccessResponse = function(id, result) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        result: result !== null && result !== void 0 ? result : null
      };
    };
    exports.createJSONRPCSuccessResponse = createJSONRPCSuccessResponse;
    var createJSONRPCRequest = function(id, method, params) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        method,
        params
      };
    };
    exports.createJSONRPCRequest = createJSONRPCRequest;
    var createJSONRPCNotification = function(method, params) {
      return {
        jsonrpc: exports.JSONRPC,
        method,
        params
      };
    };
    exports.createJSONRPCNotification = createJSONRPCNotification;
  }
});

// node_modules/json-rpc-2.0/dist/internal.js
var require_internal = __commonJS({
  "node_modules/json-rpc-2.0/dist/internal.js"(exports) {
    "use strict";
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.DefaultErrorCode = void 0;
    exports.DefaultErrorCode = 0;
  }
});

// node_modules/json-rpc-2.0/dist/client.js
var require_client = __commonJS({
  "node_modules/json-rpc-2.0/dist/client.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve3) {
          resolve3(value);
        });
      }
      return new (P || (P = Promise))(function(resolve3, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve3(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCClient = void 0;
    var models_1 = require_models();
    var internal_1 = require_internal();
    var JSONRPCClient2 = (
      /** @class */
      (function() {
        function JSONRPCClient3(_send, createID) {
          this._send = _send;
          this.createID = createID;
          this.idToResolveMap = /* @__PURE__ */ new Map();
          this.id = 0;
        }
        JSONRPCClient3.prototype._createID = function() {
          if (this.createID) {
            return this.createID();
          } else {
            return ++this.id;
          }
        };
        JSONRPCClient3.prototype.timeout = function(delay, overrideCreateJSONRPCErrorResponse) {
          var _this = this;
          if (overrideCreateJSONRPCErrorResponse === void 0) {
            overrideCreateJSONRPCErrorResponse = function(id) {
              return (0, models_1.createJSONRPCErrorResponse)(id, internal_1.DefaultErrorCode, "Request timeout");
            };
          }
          var timeoutRequest = function(ids, request) {
            var timeoutID = setTimeout(function() {
              ids.forEach(function(id) {
                var resolve3 = _this.idToResolveMap.get(id);
                if (resolve3) {
                  _this.idToResolveMap.delete(id);
                  resolve3(overrideCreateJSONRPCErrorResponse(id));
                }
              });
            }, delay);
            return request().then(function(result) {
              clearTimeout(timeoutID);
              return result;
            }, function(error) {
              clearTimeout(timeoutID);
              return Promise.reject(error);
            });
          };
          var requestAdvanced = function(request, clientParams) {
            var ids = (!Array.isArray(request) ? [request] : request).map(function(request2) {
              return request2.id;
            }).filter(isDefinedAndNonNull);
            return timeoutRequest(ids, function() {
              return _this.requestAdvanced(request, clientParams);
            });
          };
          return {
            request: function(method, params, clientParams) {
              var id = _this._createID();
              return timeoutRequest([id], function() {
                return _this.requestWithID(method, params, clientParams, id);
              });
            },
            requestAdvanced: function(request, clientParams) {
              return requestAdvanced(request, clientParams);
            }
          };
        };
        JSONRPCClient3.prototype.request = function(method, params, clientParams) {
          return this.requestWithID(method, params, clientParams, this._createID());
        };
        JSONRPCClient3.prototype.requestWithID = function(method, params, clientParams, id) {
          return __awaiter(this, void 0, void 0, function() {
            var request, response;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  request = (0, models_1.createJSONRPCRequest)(id, method, params);
                  return [4, this.requestAdvanced(request, clientParams)];
                case 1:
                  response = _a.sent();
                  if (response.result !== void 0 && !response.error) {
                    return [2, response.result];
                  } else if (response.result === void 0 && response.error) {
                    return [2, Promise.reject(new models_1.JSONRPCErrorException(response.error.message, response.error.code, response.error.data))];
                  } else {
                    return [2, Promise.reject(new Error("An unexpected error occurred"))];
                  }
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        JSONRPCClient3.prototype.requestAdvanced = function(requests, clientParams) {
          var _this = this;
          var areRequestsOriginallyArray = Array.isArray(requests);
          if (!Array.isArray(requests)) {
            requests = [requests];
          }
          var requestsWithID = requests.filter(function(request) {
            return isDefinedAndNonNull(request.id);
          });
          var promises = requestsWithID.map(function(request) {
            return new Promise(function(resolve3) {
              return _this.idToResolveMap.set(request.id, resolve3);
            });
          });
          var promise = Promise.all(promises).then(function(responses) {
            if (areRequestsOriginallyArray || !responses.length) {
              return responses;
            } else {
              return responses[0];
            }
          });
          return this.send(areRequestsOriginallyArray ? requests : requests[0], clientParams).then(function() {
            return promise;
          }, function(error) {
            requestsWithID.forEach(function(request) {
              _this.receive((0, models_1.createJSONRPCErrorResponse)(request.id, internal_1.DefaultErrorCode, error && error.message || "Failed to send a request"));
            });
            return promise;
          });
        };
        JSONRPCClient3.prototype.notify = function(method, params, clientParams) {
          var request = (0, models_1.createJSONRPCNotification)(method, params);
          this.send(request, clientParams).then(void 0, function() {
            return void 0;
          });
        };
        JSONRPCClient3.prototype.send = function(payload, clientParams) {
          return __awaiter(this, void 0, void 0, function() {
            return __generator(this, function(_a) {
              return [2, this._send(payload, clientParams)];
            });
          });
        };
        JSONRPCClient3.prototype.rejectAllPendingRequests = function(message) {
          this.idToResolveMap.forEach(function(resolve3, id) {
            return resolve3((0, models_1.createJSONRPCErrorResponse)(id, internal_1.DefaultErrorCode, message));
          });
          this.idToResolveMap.clear();
        };
        JSONRPCClient3.prototype.receive = function(responses) {
          var _this = this;
          if (!Array.isArray(responses)) {
            responses = [responses];
          }
          responses.forEach(function(response) {
            var resolve3 = _this.idToResolveMap.get(response.id);
            if (resolve3) {
              _this.idToResolveMap.delete(response.id);
              resolve3(response);
            }
          });
        };
        return JSONRPCClient3;
      })()
    );
    exports.JSONRPCClient = JSONRPCClient2;
    var isDefinedAndNonNull = function(value) {
      return value !== void 0 && value !== null;
    };
  }
});

// node_modules/json-rpc-2.0/dist/interfaces.js
var require_interfaces = __commonJS({
  "node_modules/json-rpc-2.0/dist/interfaces.js"(exports) {
    "use strict";
    Object.defineProperty(exports, "__esModule", { value: true });
  }
});

// node_modules/json-rpc-2.0/dist/server.js
var require_server = __commonJS({
  "node_modules/json-rpc-2.0/dist/server.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve3) {
          resolve3(value);
        });
      }
      return new (P || (P = Promise))(function(resolve3, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve3(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    var __spreadArray = exports && exports.__spreadArray || function(to, from, pack) {
      if (pack || arguments.length === 2) for (var i = 0, l = from.length, ar; i < l; i++) {
        if (ar || !(i in from)) {
          if (!ar) ar = Array.prototype.slice.call(from, 0, i);
          ar[i] = from[i];
        }
      }
      return to.concat(ar || Array.prototype.slice.call(from));
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCServer = exports.createMethodNotFoundResponse = exports.createInvalidRequestResponse = void 0;
    var models_1 = require_models();
    var internal_1 = require_internal();
    var createParseErrorResponse = function() {
      return (0, models_1.createJSONRPCErrorResponse)(null, models_1.JSONRPCErrorCode.ParseError, "Parse error");
    };
    var createInvalidRequestResponse = function(request) {
      return (0, models_1.createJSONRPCErrorResponse)((0, models_1.isJSONRPCID)(request.id) ? request.id : null, models_1.JSONRPCErrorCode.InvalidRequest, "Invalid Request");
    };
    exports.createInvalidRequestResponse = createInvalidRequestResponse;
    var createMethodNotFoundResponse = function(id) {
      return (0, models_1.createJSONRPCErrorResponse)(id, models_1.JSONRPCErrorCode.MethodNotFound, "Method not found");
    };
    exports.createMethodNotFoundResponse = createMethodNotFoundResponse;
    var JSONRPCServer = (
      /** @class */
      (function() {
        function JSONRPCServer2(options) {
          if (options === void 0) {
            options = {};
          }
          var _a;
          this.mapErrorToJSONRPCErrorResponse = defaultMapErrorToJSONRPCErrorResponse;
          this.handleMethodNotFound = defaultHandleMethodNotFound;
          this.nameToMethodMap = /* @__PURE__ */ new Map();
          this.middleware = null;
          this.errorListener = (_a = options.errorListener) !== null && _a !== void 0 ? _a : console.warn;
        }
        JSONRPCServer2.prototype.hasMethod = function(name) {
          return this.nameToMethodMap.has(name);
        };
        JSONRPCServer2.prototype.addMethod = function(name, method) {
          this.addMethodAdvanced(name, this.toJSONRPCMethod(method));
        };
        JSONRPCServer2.prototype.removeMethod = function(name) {
          this.nameToMethodMap.delete(name);
        };
        JSONRPCServer2.prototype.toJSONRPCMethod = function(method) {
          return function(request, serverParams) {
            var response = method(request.params, serverParams);
            return Promise.resolve(response).then(function(result) {
              return mapResultToJSONRPCResponse(request.id, result);
            });
          };
        };
        JSONRPCServer2.prototype.addMethodAdvanced = function(name, method) {
          this.nameToMethodMap.set(name, method);
        };
        JSONRPCServer2.prototype.receiveJSON = function(json, serverParams) {
          var request = this.tryParseRequestJSON(json);
          if (request) {
            return this.receive(request, serverParams);
          } else {
            return Promise.resolve(createParseErrorResponse());
          }
        };
        JSONRPCServer2.prototype.tryParseRequestJSON = function(json) {
          try {
            return JSON.parse(json);
          } catch (_a) {
            return null;
          }
        };
        JSONRPCServer2.prototype.receive = function(request, serverParams) {
          if (Array.isArray(request)) {
            return this.receiveMultiple(request, serverParams);
          } else {
            return this.receiveSingle(request, serverParams);
          }
        };
        JSONRPCServer2.prototype.receiveMultiple = function(requests, serverParams) {
          return __awaiter(this, void 0, void 0, function() {
            var responses;
            var _this = this;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  if (requests.length === 0) {
                    return [2, (0, models_1.createJSONRPCErrorResponse)(null, models_1.JSONRPCErrorCode.InvalidRequest, "Invalid Request")];
                  }
                  return [4, Promise.all(requests.map(function(request) {
                    return _this.receiveSingle(request, serverParams);
                  }))];
                case 1:
                  responses = _a.sent().filter(isNonNull);
                  if (responses.length === 1) {
                    return [2, responses[0]];
                  } else if (responses.length) {
                    return [2, responses];
                  } else {
                    return [2, null];
                  }
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        JSONRPCServer2.prototype.receiveSingle = function(request, serverParams) {
          return __awaiter(this, void 0, void 0, function() {
            var method, response;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  method = this.nameToMethodMap.get(request.method);
                  if (!!(0, models_1.isJSONRPCRequest)(request)) return [3, 1];
                  return [2, (0, exports.createInvalidRequestResponse)(request)];
                case 1:
                  return [4, this.callMethod(method, request, serverParams)];
                case 2:
                  response = _a.sent();
                  return [2, mapResponse(request, response)];
              }
            });
          });
        };
        JSONRPCServer2.prototype.applyMiddleware = function() {
          var middlewares = [];
          for (var _i = 0; _i < arguments.length; _i++) {
            middlewares[_i] = arguments[_i];
          }
          if (this.middleware) {
            this.middleware = this.combineMiddlewares(__spreadArray([
              this.middleware
            ], middlewares, true));
          } else {
            this.middleware = this.combineMiddlewares(middlewares);
          }
        };
        JSONRPCServer2.prototype.combineMiddlewares = function(middlewares) {
          if (!middlewares.length) {
            return null;
          } else {
            return middlewares.reduce(this.middlewareReducer);
          }
        };
        JSONRPCServer2.prototype.middlewareReducer = function(prevMiddleware, nextMiddleware) {
          return function(next, request, serverParams) {
            return prevMiddleware(function(request2, serverParams2) {
              return nextMiddleware(next, request2, serverParams2);
            }, request, serverParams);
          };
        };
        JSONRPCServer2.prototype.callMethod = function(method, request, serverParams) {
          var _this = this;
          var callMethod = function(request2, serverParams2) {
            if (method) {
              return method(request2, serverParams2);
            } else {
              return _this.handleMethodNotFound(request2, serverParams2);
            }
          };
          var onError = function(error) {
            _this.errorListener('An unexpected error occurred while executing "'.concat(request.method, '" JSON-RPC method:'), error);
            return Promise.resolve(_this.mapErrorToJSONRPCErrorResponseIfNecessary(request.id, error));
          };
          try {
            return (this.middleware || noopMiddleware)(callMethod, request, serverParams).then(void 0, onError);
          } catch (error) {
            return onError(error);
          }
        };
        JSONRPCServer2.prototype.mapErrorToJSONRPCErrorResponseIfNecessary = function(id, error) {
          if (id !== void 0) {
            return this.mapErrorToJSONRPCErrorResponse(id, error);
          } else {
            return null;
          }
        };
        return JSONRPCServer2;
      })()
    );
    exports.JSONRPCServer = JSONRPCServer;
    var isNonNull = function(value) {
      return value !== null;
    };
    var noopMiddleware = function(next, request, serverParams) {
      return next(request, serverParams);
    };
    var mapResultToJSONRPCResponse = function(id, result) {
      if (id !== void 0) {
        return (0, models_1.createJSONRPCSuccessResponse)(id, result);
      } else {
        return null;
      }
    };
    var defaultMapErrorToJSONRPCErrorResponse = function(id, error) {
      var _a;
      var message = (_a = error === null || error === void 0 ? void 0 : error.message) !== null && _a !== void 0 ? _a : "An unexpected error occurred";
      var code = internal_1.DefaultErrorCode;
      var data;
      if (error instanceof models_1.JSONRPCErrorException) {
        code = error.code;
        data = error.data;
      }
      return (0, models_1.createJSONRPCErrorResponse)(id, code, message, data);
    };
    var defaultHandleMethodNotFound = function(request) {
      return __awaiter(void 0, void 0, void 0, function() {
        return __generator(this, function(_a) {
          if (request.id !== void 0) {
            return [2, (0, exports.createMethodNotFoundResponse)(request.id)];
          } else {
            return [2, null];
          }
          return [
            2
            /*return*/
          ];
        });
      });
    };
    var mapResponse = function(request, response) {
      if (response) {
        return response;
      } else if (request.id !== void 0) {
        return (0, models_1.createJSONRPCErrorResponse)(request.id, models_1.JSONRPCErrorCode.InternalError, "Internal error");
      } else {
        return null;
      }
    };
  }
});

// node_modules/json-rpc-2.0/dist/server-and-client.js
var require_server_and_client = __commonJS({
  "node_modules/json-rpc-2.0/dist/server-and-client.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve3) {
          resolve3(value);
        });
      }
      return new (P || (P = Promise))(function(resolve3, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve3(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCServerAndClient = void 0;
    var models_1 = require_models();
    var JSONRPCServerAndClient = (
      /** @class */
      (function() {
        function JSONRPCServerAndClient2(server, client, options) {
          if (options === void 0) {
            options = {};
          }
          var _a;
          this.server = server;
          this.client = client;
          this.errorListener = (_a = options.errorListener) !== null && _a !== void 0 ? _a : console.warn;
        }
        JSONRPCServerAndClient2.prototype.applyServerMiddleware = function() {
          var _a;
          var middlewares = [];
          for (var _i = 0; _i < arguments.length; _i++) {
            middlewares[_i] = arguments[_i];
          }
          (_a = this.server).applyMiddleware.apply(_a, middlewares);
        };
        JSONRPCServerAndClient2.prototype.hasMethod = function(name) {
          return this.server.hasMethod(name);
        };
        JSONRPCServerAndClient2.prototype.addMethod = function(name, method) {
          this.server.addMethod(name, method);
        };
        JSONRPCServerAndClient2.prototype.addMethodAdvanced = function(name, method) {
          this.server.addMethodAdvanced(name, method);
        };
        JSONRPCServerAndClient2.prototype.removeMethod = function(name) {
          this.server.removeMethod(name);
        };
        JSONRPCServerAndClient2.prototype.timeout = function(delay) {
          return this.client.timeout(delay);
        };
        JSONRPCServerAndClient2.prototype.request = function(method, params, clientParams) {
          return this.client.request(method, params, clientParams);
        };
        JSONRPCServerAndClient2.prototype.requestAdvanced = function(jsonRPCRequest, clientParams) {
          return this.client.requestAdvanced(jsonRPCRequest, clientParams);
        };
        JSONRPCServerAndClient2.prototype.notify = function(method, params, clientParams) {
          this.client.notify(method, params, clientParams);
        };
        JSONRPCServerAndClient2.prototype.rejectAllPendingRequests = function(message) {
          this.client.rejectAllPendingRequests(message);
        };
        JSONRPCServerAndClient2.prototype.receiveAndSend = function(payload, serverParams, clientParams) {
          return __awaiter(this, void 0, void 0, function() {
            var response, message;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  if (!((0, models_1.isJSONRPCResponse)(payload) || (0, models_1.isJSONRPCResponses)(payload))) return [3, 1];
                  this.client.receive(payload);
                  return [3, 4];
                case 1:
                  if (!((0, models_1.isJSONRPCRequest)(payload) || (0, models_1.isJSONRPCRequests)(payload))) return [3, 3];
                  return [4, this.server.receive(payload, serverParams)];
                case 2:
                  response = _a.sent();
                  if (response) {
                    return [2, this.client.send(response, clientParams)];
                  }
                  return [3, 4];
                case 3:
                  message = "Received an invalid JSON-RPC message";
                  this.errorListener(message, payload);
                  return [2, Promise.reject(new Error(message))];
                case 4:
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        return JSONRPCServerAndClient2;
      })()
    );
    exports.JSONRPCServerAndClient = JSONRPCServerAndClient;
  }
});

// node_modules/json-rpc-2.0/dist/index.js
var require_dist = __commonJS({
  "node_modules/json-rpc-2.0/dist/index.js"(exports) {
    "use strict";
    var __createBinding = exports && exports.__createBinding || (Object.create ? (function(o, m, k, k2) {
      if (k2 === void 0) k2 = k;
      var desc = Object.getOwnPropertyDescriptor(m, k);
      if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
        desc = { enumerable: true, get: function() {
          return m[k];
        } };
      }
      Object.defineProperty(o, k2, desc);
    }) : (function(o, m, k, k2) {
      if (k2 === void 0) k2 = k;
      o[k2] = m[k];
    }));
    var __exportStar = exports && exports.__exportStar || function(m, exports2) {
      for (var p in m) if (p !== "default" && !Object.prototype.hasOwnProperty.call(exports2, p)) __createBinding(exports2, m, p);
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    __exportStar(require_client(), exports);
    __exportStar(require_interfaces(), exports);
    __exportStar(require_models(), exports);
    __exportStar(require_server(), exports);
    __exportStar(require_server_and_client(), exports);
  }
});

// plugin/bridge/pi/index.ts
import { getAgentDir } from "@earendil-works/pi-coding-agent";

// manifest.json
var manifest_default = {
  name: "dsh-repeat-guard-go",
  version: "0.3.0",
  protocol: "3.0.0",
  dsh: ">=0.1.0-rc.8 <0.4.0-0",
  hooks: ["llm/stream", "agent/turn-stopping", "agent.steer", "tools/pre-execute", "tools/post-execute"]
};

// plugin/bridge/report.ts
var write = (line) => process.stderr.write(`${line}
`);
function sayThrough(sink) {
  write = sink;
}
function say(line) {
  write(`[Repeat Guard] ${line.replace(new RegExp("\\p{Cc}+", "gu"), " ")}`);
}
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
var faults = /* @__PURE__ */ new Map();
function faultWarnings() {
  return [...faults.values()];
}
function reportFault(place, error) {
  if (faults.has(place)) return;
  const cause = messageOf(error);
  const en = `${place} failed, and the turn goes on without it: ${cause}`;
  faults.set(place, { en, zh: `插件内部出错（${place}），已跳过这一步，回合照常进行：${cause}` });
  say(en);
}
function safely(place, work) {
  try {
    return work();
  } catch (error) {
    reportFault(place, error);
    return void 0;
  }
}

// plugin/bridge/engine/batcher.ts
var BATCH_MS = 10;
var MAX_REQUEST_UNITS = 1 << 18;
var Batcher = class {
  #waiting = /* @__PURE__ */ new Set();
  #timer;
  sendSoon(feed) {
    this.#waiting.add(feed);
    this.#timer ??= setTimeout(() => {
      this.#timer = void 0;
      const feeds = [...this.#waiting].filter(({ connection }) => connection.alive);
      this.#waiting.clear();
      void send(feeds);
    }, BATCH_MS).unref();
  }
  /** Resolves once all of this stream's text so far is judged, or the engine has failed. */
  sendNow(feed) {
    return send([feed]);
  }
  forget(feed) {
    this.#waiting.delete(feed);
  }
};
function send(feeds) {
  let last = Promise.resolve();
  let pieces = [];
  let unitsLeft = MAX_REQUEST_UNITS;
  for (const feed of feeds) {
    for (const source of feed.sources.values()) {
      for (let end = safeEnd(source.unsent); end > 0; end = safeEnd(source.unsent)) {
        if (end > unitsLeft) {
          last = judge(pieces);
          pieces = [];
          unitsLeft = MAX_REQUEST_UNITS;
        }
        const { block, where, tool, unsent } = source;
        pieces.push({ feed, part: { stream: feed.id, block, where, tool, text: unsent.slice(0, end) } });
        source.unsent = unsent.slice(end);
        unitsLeft -= end;
      }
    }
  }
  return pieces.length > 0 ? judge(pieces) : last;
}
function safeEnd(text) {
  const end = Math.min(text.length, MAX_REQUEST_UNITS);
  return (text.charCodeAt(end - 1) & 64512) === 55296 ? end - 1 : end;
}
async function judge(pieces) {
  try {
    const reply = await pieces[0]?.feed.connection.request("step/parts", { parts: pieces.map(({ part }) => part) });
    for (const [position, remedy] of Object.entries(reply?.remedies ?? {}))
      pieces[Number(position)]?.feed.propose(remedy);
  } catch {
  }
  for (const { feed, part } of pieces) feed.unjudged -= part.text.length;
}

// plugin/bridge/engine/connection.ts
var import_json_rpc_2 = __toESM(require_dist(), 1);
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { parse, resolve } from "node:path";

// plugin/bridge/engine/countdown.ts
var TICK_MS = 50;
var Countdown = class {
  #expire;
  #left = 0;
  #ticker;
  constructor(expire) {
    this.#expire = expire;
  }
  /** Starts it, or starts it over. */
  start(ms) {
    this.#left = ms;
    this.#ticker ??= setInterval(() => {
      this.#left -= TICK_MS;
      if (this.#left > 0) return;
      this.stop();
      this.#expire();
    }, TICK_MS);
  }
  stop() {
    clearInterval(this.#ticker);
    this.#ticker = void 0;
  }
};

// plugin/bridge/engine/outage.ts
var Outage = class _Outage extends Error {
  reason;
  constructor(reason) {
    super(reason.en);
    this.reason = reason;
  }
  static from(error, platform = process.platform) {
    if (error instanceof _Outage) return error;
    const cause = messageOf(error);
    if (platform === "win32" && /^spawn.* UNKNOWN$/.test(cause)) {
      return new _Outage({
        en: "Windows did not let the engine start (spawn UNKNOWN). It is unsigned, so Smart App Control or an application control policy may have blocked it; see Windows Security → App & browser control",
        zh: "Windows 阻止了引擎启动（spawn UNKNOWN）。引擎没有数字签名，可能被“智能应用控制”或应用程序控制策略拦截，请查看“Windows 安全中心 → 应用和浏览器控制”"
      });
    }
    return new _Outage({ en: `the engine could not start: ${cause}`, zh: `引擎无法启动：${cause}` });
  }
};

// plugin/bridge/engine/connection.ts
var FROZEN_AFTER_MS = 1e3;
var SLOW_METHODS = ["initialize", "history/clean"];
var SLOW_FROZEN_AFTER_MS = 1e4;
var PAGE_REPLY_WITHIN_MS = 15e3;
var EXIT_WITHIN_MS = 1e3;
var MAX_LINE_UNITS = 16 << 20;
var MAX_PAGE_REQUEST_UNITS = 1 << 20;
function fromOurFolder(typed = "") {
  const path = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  return path === "" ? void 0 : path.startsWith("~") ? path : resolve(path);
}
var Connection = class {
  alive = true;
  #child;
  #client;
  #listener;
  #exited;
  #unread = "";
  #complaint = "";
  /** How long each unanswered request may take, oldest first, which is the order of the answers. */
  #owed = [];
  #watchdog = new Countdown(
    () => this.fail(new Outage({ en: "the engine does not answer", zh: "引擎没有响应" }))
  );
  constructor(path, { agent, env }, listener) {
    this.#listener = listener;
    const child = spawn(path, ["--agent", agent], {
      // On Windows a working folder cannot be removed, so the engine holds none that anyone would want to.
      cwd: parse(homedir()).root,
      env: { ...env, REPEAT_GUARD_SETTINGS: fromOurFolder(env.REPEAT_GUARD_SETTINGS) },
      windowsHide: true
    });
    this.#child = child;
    this.#client = new import_json_rpc_2.JSONRPCClient((request) => {
      if (!this.alive) throw new Error("the engine is not running");
      child.stdin.write(`${JSON.stringify(request)}
`);
    });
    this.#exited = new Promise((resolve3) => child.once("exit", () => resolve3()).once("error", () => resolve3()));
    child.on("error", (error) => this.fail(Outage.from(error)));
    child.on("close", (code, signal) => {
      const how = [signal ?? `exit code ${code}`, this.#complaint.trim().split("\n")[0]].filter(Boolean).join(": ");
      this.fail(new Outage({ en: `the engine stopped (${how})`, zh: `引擎已退出（${how}）` }));
    });
    child.stdout.setEncoding("utf8").on("data", (text) => this.#read(text));
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.#complaint = (this.#complaint + text).slice(0, 300);
    });
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on("error", () => {
    }).unref();
    child.unref();
  }
  async request(method, params) {
    const allowed = SLOW_METHODS.includes(method) ? SLOW_FROZEN_AFTER_MS : FROZEN_AFTER_MS;
    if (this.#owed.push(allowed) === 1) this.#watchdog.start(allowed);
    try {
      const reply = await this.#client.request(method, params);
      if (typeof reply !== "object" || reply === null) throw this.#garbled();
      return reply;
    } finally {
      this.#owed.shift();
      if (this.#owed[0]) this.#watchdog.start(this.#owed[0]);
      else this.#watchdog.stop();
    }
  }
  /** The page's requests and the command may wait for a file lock, so their silence says nothing of the engine. */
  async requestAside(method, params) {
    if (JSON.stringify(params).length > MAX_PAGE_REQUEST_UNITS) {
      throw new Error(`a request may have at most ${MAX_PAGE_REQUEST_UNITS} characters`);
    }
    return this.#client.timeout(PAGE_REPLY_WITHIN_MS).request(method, params, void 0);
  }
  notify(method, params) {
    this.#client.notify(method, params, void 0);
  }
  fail(outage) {
    if (!this.#retire(outage.message)) return;
    this.#child.kill("SIGKILL");
    this.#listener.lost(outage);
  }
  /** Closing stdin lets the engine flush its history; one that does not leave is killed. */
  async close() {
    this.#retire("the plugin is stopping");
    this.#child.stdin.end();
    this.#child.ref();
    const kill = () => this.#child.kill("SIGKILL");
    const timer = setTimeout(kill, EXIT_WITHIN_MS);
    process.once("exit", kill);
    await this.#exited;
    process.off("exit", kill);
    clearTimeout(timer);
  }
  #retire(why) {
    if (!this.alive) return false;
    this.alive = false;
    this.#client.rejectAllPendingRequests(why);
    return true;
  }
  #read(text) {
    const lines = text.split("\n");
    lines[0] = this.#unread + lines[0];
    this.#unread = lines.pop() ?? "";
    try {
      if (this.#unread.length > MAX_LINE_UNITS) throw new RangeError("line too long");
      for (const line of lines) this.#receive(JSON.parse(line));
    } catch {
      this.#unread = "";
      this.#garbled();
    }
  }
  #receive(message) {
    if (message.jsonrpc !== "2.0") throw new TypeError("not JSON-RPC");
    if (message.method === "log") say(message.params.message);
    else if (message.method === "session/memo") this.#listener.remember(message.params.session, message.params.memo);
    else if (message.method === void 0) this.#client.receive(message);
  }
  #garbled() {
    const outage = new Outage({
      en: "the engine wrote something that is not JSON-RPC",
      zh: "引擎输出了不符合 JSON-RPC 的内容"
    });
    this.fail(outage);
    return outage;
  }
};

// plugin/bridge/engine/locate.ts
import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { access, chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { homedir as homedir2 } from "node:os";
import { dirname, join, resolve as resolve2 } from "node:path";
import { fileURLToPath } from "node:url";
var KEEP_OTHER_ENGINES_MS = 30 * 24 * 3600 * 1e3;
var AGENTS = {
  dsh: { homeVariable: "DSH_HOME", defaultHome: "~/.dsh", install: "dsh plugin add" },
  pi: { homeVariable: "PI_CODING_AGENT_DIR", defaultHome: "~/.pi/agent", install: "pi install" }
};
function places(entry, agent, knownHome, env = process.env) {
  const { homeVariable, defaultHome } = AGENTS[agent];
  const home = knownHome ?? resolve2((env[homeVariable]?.trim() || defaultHome).replace(/^~(?=$|[\\/])/, homedir2));
  const packageRoot = fileURLToPath(new URL("../..", entry));
  return { agent, packageRoot, home, platform: process.platform, env: { ...env, [homeVariable]: home } };
}
async function locateEngine(at, signal) {
  if (at.env.REPEAT_GUARD_ENGINE) return resolve2(at.env.REPEAT_GUARD_ENGINE);
  const prebuilt = join(at.packageRoot, "plugin", "engines", `${at.platform}-${process.arch}`, engineName(at));
  if (!existsSync(prebuilt)) return cached(at, await sourceFiles(at.packageRoot), (path) => build(at, path, signal));
  if (at.platform !== "win32" && await succeeds(access(prebuilt, constants.X_OK))) return prebuilt;
  const copy = (path) => copyFile(prebuilt, path).then(() => chmod(path, 493));
  return cached(at, [prebuilt], copy).catch(async () => {
    await succeeds(chmod(prebuilt, 493));
    return prebuilt;
  });
}
function engineName({ platform }) {
  return platform === "win32" ? "dsh-repeat-guard.exe" : "dsh-repeat-guard";
}
function succeeds(work) {
  return work.then(
    () => true,
    () => false
  );
}
async function sourceFiles(root) {
  const files = ["manifest.json", "go.mod", "go.sum", "main.go"].map((name) => join(root, name));
  for (const folder of ["configform", "hooks", "plugin"]) {
    for (const entry of await readdir(join(root, folder), { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) files.push(join(entry.parentPath, entry.name));
    }
  }
  return files.sort();
}
async function cached(at, inputs, make) {
  const digest = createHash("sha256").update(`${at.platform}-${process.arch}`);
  for (const input of inputs) digest.update(await readFile(input));
  const engines = join(at.home, "repeat-guard", "engines");
  const engine = join(engines, digest.digest("hex").slice(0, 16), engineName(at));
  if (existsSync(engine)) return engine;
  await succeeds(removeOld(engines));
  await mkdir(dirname(engine), { recursive: true, mode: 448 });
  const draft = `${engine}.${randomUUID()}`;
  try {
    await make(draft);
    await rename(draft, engine);
  } catch (error) {
    await rm(draft, { force: true });
    if (!existsSync(engine)) throw error;
  }
  return engine;
}
async function removeOld(engines) {
  for (const name of await readdir(engines)) {
    const folder = join(engines, name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_OTHER_ENGINES_MS) await rm(folder, { recursive: true });
  }
}
function build(at, output, signal) {
  const env = { ...at.env, CGO_ENABLED: "0", GOWORK: "off", GOOS: "", GOARCH: "" };
  const { install } = AGENTS[at.agent];
  const flags = ["build", "-mod=readonly", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", output, "."];
  return new Promise((built, failed) => {
    const go = execFile("go", flags, { cwd: at.packageRoot, env, signal, windowsHide: true }, (error, _out, stderr) => {
      if (!error) {
        say(`built the engine, and cached it in ${dirname(output)}`);
        return built();
      }
      if (error.code === "ENOENT") {
        return failed(
          new Outage({
            en: `this install has no prebuilt engine, and Go is not on PATH. Install the release tarball with \`${install}\`, or install Go 1.26 or later and restart ${at.agent}`,
            zh: `此安装不含预编译的引擎，PATH 中也找不到 Go。请用 \`${install}\` 安装发布的压缩包，或安装 Go 1.26 及以上版本后重启 ${at.agent}`
          })
        );
      }
      const cause = (stderr.trim() || messageOf(error)).slice(-400);
      failed(new Outage({ en: `building the engine failed: ${cause}`, zh: `引擎编译失败：${cause}` }));
    });
    go.once("spawn", () => say("this install has no prebuilt engine, so it is being built once with Go"));
  });
}

// plugin/bridge/engine/engine.ts
var FIRST_RETRY_MS = 100;
var LAST_RETRY_MS = 6e4;
var HEALTHY_AFTER_MS = 3e4;
var BOOT_WAITS_FOR_BUILD_MS = 45e3;
var BOOT_WAITS_FOR_HANDSHAKE_MS = 700;
var EXIT_WAITS_FOR_RECORDS_MS = 3e3;
var Engine = class {
  /** Set while an engine has shaken hands and is running. */
  connection;
  batcher = new Batcher();
  /** The hooks that the latest engine registered for. */
  #hooks = /* @__PURE__ */ new Set();
  #places;
  #host;
  #memos = /* @__PURE__ */ new Map();
  #unanswered = /* @__PURE__ */ new Set();
  #stopping = new AbortController();
  #path;
  #process;
  #outage;
  #failures = 0;
  #readySince = Number.POSITIVE_INFINITY;
  #slowReportedAt = 0;
  #retry;
  constructor(places2, host) {
    this.#places = places2;
    this.#host = host;
  }
  /** Resolves when the engine is ready or has failed, or when the agent should wait no longer. */
  async start() {
    const { promise: waited, resolve: resolve3 } = Promise.withResolvers();
    const giveWay = () => {
      say("the engine is not ready yet. Turns run unguarded until it is.");
      resolve3();
    };
    const building = setTimeout(giveWay, BOOT_WAITS_FOR_BUILD_MS);
    const shakingHands = new Countdown(giveWay);
    void this.#launch(() => shakingHands.start(BOOT_WAITS_FOR_HANDSHAKE_MS)).then(() => {
      shakingHands.stop();
      resolve3();
    });
    await waited;
    clearTimeout(building);
  }
  async stop() {
    this.#stopping.abort();
    clearTimeout(this.#retry);
    const { connection } = this;
    this.connection = void 0;
    if (this.#unanswered.size > 0) {
      const { promise: waited, resolve: resolve3 } = Promise.withResolvers();
      const timer = setTimeout(resolve3, EXIT_WAITS_FOR_RECORDS_MS);
      await Promise.race([waited, this.#confirmBeforeExit(connection).catch(() => {
      })]);
      clearTimeout(timer);
    }
    await this.#process?.close();
  }
  /** The plugin has been unloaded, so its hooks no longer fire. */
  get stopped() {
    return this.#stopping.signal.aborted;
  }
  registeredFor(hook) {
    return this.#hooks.has(hook);
  }
  /** The connection, if an engine is running and wants this hook. */
  connectionFor(hook) {
    return this.registeredFor(hook) ? this.connection : void 0;
  }
  remember(session, memo) {
    if (Object.keys(memo).length > 0) this.#memos.set(session, memo);
    else this.#memos.delete(session);
  }
  /** Kept until an engine answers, so that one that dies drops no record. */
  confirm(confirmation) {
    this.#unanswered.add(confirmation);
    if (this.connection) void this.#send(this.connection, confirmation);
  }
  /** Asks the engine itself, so that a frozen one is never reported as guarding. */
  async status(query = {}) {
    const live = await this.connection?.request("status", query).catch((error) => {
      this.connection?.fail(Outage.from(error));
    });
    const idle = {
      state: this.#outage ? "down" : "starting",
      reason: this.#outage?.reason,
      warnings: []
    };
    const status = live ?? idle;
    return { ...status, ...this.#host, warnings: [...status.warnings, ...faultWarnings()] };
  }
  reportSlow() {
    if (this.#slowReportedAt > 0 || this.#inOutage()) return;
    this.#slowReportedAt = performance.now();
    say("the engine is slow or frozen. Text passes unguarded while it lags.");
  }
  async #send(connection, confirmation) {
    await connection.request("remedy/applied", confirmation).catch(() => {
    });
    if (connection.alive) this.#unanswered.delete(confirmation);
  }
  /** The engine answers in order, so once it has answered for its status, it has for every confirmation. */
  async #confirmBeforeExit(connection) {
    await connection?.request("status", {}).catch(() => {
    });
    if (connection?.alive || !this.#path) return;
    void this.#process?.close();
    const last = this.#spawn(this.#path);
    await this.#greet(last);
    await last.request("status", {});
  }
  #spawn(path) {
    this.#process = new Connection(path, this.#places, {
      remember: (session, memo) => this.remember(session, memo),
      lost: (outage) => this.#lost(outage)
    });
    return this.#process;
  }
  async #greet(connection) {
    const memos = Object.fromEntries(this.#memos);
    const reply = await connection.request("initialize", { protocol: manifest_default.protocol, ...this.#host, memos });
    requireSameMajor(reply.protocol, this.#places.agent);
    this.#hooks = new Set(reply.hooks);
    for (const confirmation of this.#unanswered) void this.#send(connection, confirmation);
  }
  async #launch(located) {
    let connection;
    let path;
    try {
      path = await locateEngine(this.#places, this.#stopping.signal);
      if (this.stopped) return;
      located?.();
      this.#path = path;
      connection = this.#spawn(path);
      await this.#greet(connection);
      if (!connection.alive) return;
      this.connection = connection;
      this.#readySince = performance.now();
      this.#outage = void 0;
    } catch (error) {
      if (connection) connection.fail(Outage.from(error));
      else this.#lost(Outage.from(error), path ? 0 : LAST_RETRY_MS);
    }
  }
  #inOutage() {
    return this.#failures > 0 && performance.now() - this.#readySince < HEALTHY_AFTER_MS;
  }
  #lost(outage, atLeastMs = 0) {
    if (this.stopped) return;
    if (!this.#inOutage()) this.#failures = 0;
    const alreadySaid = this.#slowReportedAt > 0 && performance.now() - this.#slowReportedAt < HEALTHY_AFTER_MS;
    if (this.#failures === 0 && !alreadySaid) say(`${outage.message}. Turns run unguarded meanwhile.`);
    this.connection = void 0;
    this.#process = void 0;
    this.#outage = outage;
    this.#readySince = Number.POSITIVE_INFINITY;
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    this.#retry = setTimeout(() => void this.#launch(), Math.max(delay, atLeastMs)).unref();
  }
};
function requireSameMajor(theirs, agent) {
  const ours = manifest_default.protocol;
  if (String(theirs).split(".")[0] === ours.split(".")[0]) return;
  throw new Outage({
    en: `protocol mismatch: the bridge speaks ${ours} and the engine speaks ${theirs}; reinstall the plugin and restart ${agent}`,
    zh: `协议版本不一致：桥接层为 ${ours}，引擎为 ${theirs}。请重新安装插件并重启 ${agent}`
  });
}

// plugin/bridge/shared/command.ts
var COMMAND = {
  name: "repeat-guard",
  description: "Show what the guard did, or switch it for this session · 查看或开关复读打断"
};
var STARTING = { en: "Repeat Guard: starting, not guarding yet", zh: "复读打断：正在启动，尚未开始守护" };
var DOWN = { en: "Repeat Guard: engine down", zh: "复读打断：引擎未运行" };
async function answerCommand(engine, session, input) {
  const typed = { session, input: input.slice(0, 100) };
  const reply = await engine.connection?.requestAside("session/command", typed).catch(() => void 0);
  if (reply) return { ...reply, text: [reply.text, ...faultWarnings().flatMap(both)].join("\n") };
  const status = await engine.status();
  const reasons = "reason" in status && status.reason ? [status.reason] : [];
  return { failed: true, text: [status.state === "starting" ? STARTING : DOWN, ...reasons].flatMap(both).join("\n") };
}
function both({ en, zh }) {
  return [en, zh];
}

// plugin/bridge/shared/texts.ts
import { createHash as createHash2 } from "node:crypto";
var UNREAD_UNITS = { user: 128 << 10, other: 256 << 10 };
var CALL_BYTES = 256 << 10;
var LAST_LINE_BYTES = 200;
var PLACEHOLDER = "…";
function isBlank(text) {
  return ["", PLACEHOLDER].includes(text.trim());
}
function bothEnds(text, units) {
  const half = units >> 1;
  return text.length <= units ? text : `${text.slice(0, half)}
${text.slice(text.length - half)}`;
}
function bounded(text) {
  if (Buffer.byteLength(text) <= CALL_BYTES) return text;
  const trimmed = text.trim();
  const lastLine = trimmed.slice(trimmed.lastIndexOf("\n") + 1);
  const digest = createHash2("sha256").update(text).digest("hex");
  return `#x${digest}
${Buffer.byteLength(lastLine) > LAST_LINE_BYTES ? "" : lastLine}`;
}
function sound(remedy) {
  if (!remedy) return void 0;
  const { notice, rewrite, refusal, hold } = remedy;
  const required = notice ? [notice.id, notice.summary, ...notice.parts?.map((part) => part?.text) ?? [void 0]] : [];
  const optional = [rewrite?.answer, rewrite?.closing, refusal, hold].filter((text) => text !== void 0);
  return [...required, ...optional].every((text) => typeof text === "string" && text !== "") ? remedy : void 0;
}
function noticeTexts({ parts }, reasoning = "") {
  return parts.filter(({ recap }) => !recap || !isBlank(reasoning)).map(({ text, recap }) => recap ? `${text}${reasoning}

` : text);
}
function unreadHistory({ idOf, quote }, all, readUpTo) {
  const unitsLeft = { ...UNREAD_UNITS };
  const messages = [];
  let upTo;
  for (const message of all.slice(all.findLastIndex((read) => idOf(read) === readUpTo) + 1).reverse()) {
    const quoted = quote(message);
    const share = quoted?.source === "user" ? "user" : "other";
    if (!quoted || unitsLeft[share] <= 0) continue;
    upTo ??= idOf(message);
    const text = bothEnds(quoted.text, unitsLeft[share]);
    unitsLeft[share] -= text.length + 64;
    messages.push({ source: quoted.source, text });
  }
  return upTo === void 0 ? void 0 : { messages: messages.reverse(), upTo };
}

// plugin/bridge/shared/cleaning.ts
var BATCH = { units: 32 << 10, blocks: 2e3 };
var Cleaning = class {
  #session;
  #shape;
  /** By message id: the new texts of its blocks. */
  #judged = /* @__PURE__ */ new Map();
  #spent = /* @__PURE__ */ new Set();
  #inForce = false;
  constructor(session, shape) {
    this.#session = session;
    this.#shape = shape;
  }
  /** Cleans further if `opened` asks. With no word from the engine, the edits so far stay in force. */
  async update(messages, opened, stop) {
    if (opened) this.#inForce = opened.sendCleaned === true;
    if (!opened?.cleanLoops && !opened?.cleanNotices) return;
    const { length } = this.applyTo(messages);
    if (opened.cleanNotices) this.#dropNotices(messages);
    const trimmed = opened.cleanLoops && await this.#findLoops(messages, stop);
    if (!trimmed && this.applyTo(messages).length === length) this.#session.noEffect();
  }
  /** For when the provider has refused the cleaned history. */
  forget() {
    this.#judged.clear();
    this.#spent.clear();
  }
  /** Returns the same array if there is nothing to change. */
  applyTo(messages) {
    if (!this.#inForce || this.#judged.size + this.#spent.size === 0) return messages;
    const { idOf, isReply, hasRecap, join: join3 } = this.#shape;
    const latestFirst = [];
    for (let n = messages.length - 1; n >= 0; n--) {
      const message = this.#edited(messages[n]);
      const [before, after] = [messages[n - 1], latestFirst.at(-1)];
      if (!this.#spent.has(idOf(message)) || !before || !after) latestFirst.push(message);
      else if (!isReply(before) || !isReply(after)) {
        if (hasRecap(message)) latestFirst.push(message);
      } else {
        const joined = join3(this.#edited(before), after, hasRecap(message));
        if (!joined) latestFirst.push(message);
        else {
          latestFirst[latestFirst.length - 1] = joined;
          n--;
        }
      }
    }
    const cleaned = latestFirst.reverse();
    return cleaned.every((message, n) => message === messages[n]) ? messages : cleaned;
  }
  #edited(message) {
    const texts = this.#judged.get(this.#shape.idOf(message));
    return texts?.some(Boolean) ? this.#shape.withWords(message, texts) : message;
  }
  /** A notice is spent once the model has replied to it. */
  #dropNotices(messages) {
    const { idOf, isReply, isOurs } = this.#shape;
    const answered = messages.slice(0, Math.max(messages.findLastIndex(isReply), 0));
    for (const message of answered) if (isOurs(message)) this.#spent.add(idOf(message));
  }
  /** The request waits for all of it: edits that came late would cost the cache twice. Returns whether any were made. */
  async #findLoops(messages, stop) {
    const { idOf, isReply, wordsOf } = this.#shape;
    const fresh = messages.filter((message) => isReply(message) && !this.#judged.has(idOf(message)));
    const pieces = new Map(fresh.map((reply) => [idOf(reply), wordsOf(reply).map(piecesOf)]));
    const withoutLoops = /* @__PURE__ */ new Map();
    const { engine, id: session } = this.#session;
    for (const blocks of batches([...pieces.values()].flat(2))) {
      const found = await engine.connection?.request("history/clean", { session, blocks }).catch(() => void 0);
      if (!found || stop?.aborted) return false;
      for (const [position, text] of Object.entries(found.texts)) withoutLoops.set(blocks[Number(position)], text);
    }
    for (const [id, blocks] of pieces) {
      const texts = blocks.map((own) => {
        if (!own.some((piece) => withoutLoops.has(piece))) return void 0;
        const text = own.map((piece) => withoutLoops.get(piece) ?? piece.text).join("");
        return isBlank(text) ? PLACEHOLDER : text;
      });
      this.#judged.set(id, texts);
    }
    return withoutLoops.size > 0;
  }
};
function joinWords(texts) {
  return texts.filter((text, n) => !isBlank(text) && !texts.slice(n + 1).some((later) => later.includes(text))).join("\n\n");
}
function piecesOf(block) {
  const pieces = [];
  for (let rest = block?.text; block && rest; ) {
    const end = rest.length > MAX_REQUEST_UNITS ? safeEnd(rest) : rest.length;
    pieces.push({ where: block.where, text: rest.slice(0, end) });
    rest = rest.slice(end);
  }
  return pieces;
}
function* batches(pieces) {
  let batch = [];
  let units = 0;
  for (const piece of pieces) {
    batch.push(piece);
    units += piece.text.length;
    if (units < BATCH.units && batch.length < BATCH.blocks) continue;
    yield batch;
    [batch, units] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

// plugin/bridge/shared/signatures.ts
var FIELD_NAME = /^reasoning(_content|_text)?$/;
function signatureFor(text, signature) {
  if (FIELD_NAME.test(signature)) return signature;
  try {
    const details = JSON.parse(signature);
    const isPlain = details.length > 0 && details.every((detail) => detail.type === "reasoning.text" && !detail.signature);
    return isPlain ? JSON.stringify([{ ...details[0], id: void 0, text }]) : void 0;
  } catch {
    return void 0;
  }
}
function signsHistory(provider, model, api) {
  return /claude|anthropic/i.test(`${provider}/${model}`) || api !== void 0 && api !== "openai-completions";
}

// plugin/bridge/pi/messages.ts
var NOTICE = "repeat-guard";
var OUR_SOURCE = `plugin:${manifest_default.name}`;
var COMPLETIONS = "openai-completions";
var WHERE = {
  thinking: "reasoning",
  text: "answer",
  toolCall: "arguments"
};
function blocksOf({ content = [] }) {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
function textOf(message) {
  return blocksOf(message).map(({ text }) => text ?? "").join("\n");
}
function sourceOf({ customType }) {
  return customType === NOTICE ? OUR_SOURCE : `plugin:${customType}`;
}
function hasNotFailed({ stopReason }) {
  return stopReason !== "error" && stopReason !== "aborted";
}
function dropsReasoning(api) {
  return api.includes("responses");
}
function shapeOf(senderOf) {
  const isOurs = (message) => message.role === "user" && senderOf(message) === OUR_SOURCE;
  return {
    idOf: (message) => `${message.role} ${message.timestamp} ${message.toolCallId ?? isOurs(message)}`,
    quote(message) {
      if (message.role === "toolResult") return { source: "tool", text: textOf(message) };
      return message.role === "user" ? { source: senderOf(message), text: textOf(message) } : void 0;
    },
    isReply: ({ role }) => role === "assistant",
    isOurs,
    hasRecap: (notice) => blocksOf(notice).length > 1,
    wordsOf: (reply) => (isSigned(reply) ? [] : blocksOf(reply)).map((block) => {
      const [where, text] = [WHERE[block.type], wordsIn(block)];
      return where && text ? { where, text } : void 0;
    }),
    withWords: (reply, texts) => ({
      ...reply,
      content: blocksOf(reply).map((block, n) => texts[n] ? withText(block, texts[n]) : block)
    }),
    join: join2
  };
}
function wordsIn({ thinking, text }) {
  return thinking ?? text;
}
function withText({ type, thinkingSignature }, text) {
  if (type === "text") return { type, text };
  return { type, thinking: text, thinkingSignature: thinkingSignature && signatureFor(text, thinkingSignature) };
}
function isSigned(reply) {
  return blocksOf(reply).some(
    ({ thinkingSignature, textSignature, thoughtSignature }) => textSignature || thoughtSignature || thinkingSignature && !signatureFor("", thinkingSignature)
  );
}
function join2(stopped, next) {
  const hasCalls = blocksOf(stopped).some(({ type }) => type === "toolCall");
  if (hasCalls || isSigned(stopped) || isSigned(next) || stopped.model !== next.model) return void 0;
  const both2 = [...blocksOf(stopped), ...blocksOf(next)];
  const words = ["thinking", "text"].flatMap((kind) => {
    const blocks = both2.filter(({ type }) => type === kind);
    const [last, said] = [blocks.at(-1), joinWords(blocks.map((block) => wordsIn(block) ?? ""))];
    return last && (said || blocksOf(next).includes(last)) ? [withText(last, said || PLACEHOLDER)] : [];
  });
  return { ...next, content: [...words, ...both2.filter(({ type }) => type === "toolCall")] };
}
function emptyMessage({ api, provider, id }) {
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { ...none, totalTokens: 0, cost: { ...none, total: 0 } };
  return { role: "assistant", content: [], api, provider, model: id, usage, timestamp: Date.now() };
}
function rewritten(original, reply) {
  const keepsSignatures = !dropsReasoning(original.api);
  function contentOf({ block, where, text, callId, tool, whole, edit }) {
    const own = original.content[block];
    if (where === "arguments") {
      const { thoughtSignature, namespace, arguments: parsed } = own ?? {};
      const args = whole && !edit ? parsed : JSON.parse(text);
      return { type: "toolCall", id: callId, name: tool, namespace, thoughtSignature, arguments: args };
    }
    if (own && whole && !edit && keepsSignatures) return own;
    return withText({ ...own, type: where === "answer" ? "text" : "thinking" }, text);
  }
  const content = [...reply.blocks.values()].filter(({ text, whole, edit }) => text || whole && !edit).map(contentOf);
  return { ...original, content, errorMessage: void 0, responseId: void 0 };
}
function asUsualStep(reply, { api, provider, id }, earlier) {
  if (api !== COMPLETIONS) return reply;
  const isUsual = (message) => message.provider === provider && message.model === id;
  const usualThought = [...earlier, reply].filter(isUsual).flatMap(blocksOf).findLast(({ thinkingSignature }) => thinkingSignature && signatureFor("", thinkingSignature));
  const content = reply.content.map((block) => {
    if (isUsual(reply) && (block.type !== "thinking" || block.thinkingSignature)) return block;
    if (block.type === "toolCall") return { ...block, id: callIdOf(block), thoughtSignature: void 0 };
    return withText(block.type === "thinking" ? usualThought ?? { type: "thinking" } : block, wordsIn(block) ?? "");
  });
  if (usualThought && content.some(({ type }) => type === "toolCall") && !content.some(({ thinking }) => thinking))
    content.unshift(withText(usualThought, PLACEHOLDER));
  return { ...reply, content, api, provider, model: id, ...!isUsual(reply) && { responseModel: reply.model } };
}
function callIdOf({ id }) {
  return id?.split("|")[0];
}

// plugin/bridge/engine/waitbudget.ts
import { performance as performance2 } from "node:perf_hooks";
var ALLOWANCE_MS = 750;
var FREE_MS = 2;
var REFILL_PER_MS = 5e-3;
var WaitBudget = class {
  #left = ALLOWANCE_MS;
  #refilledAt = performance2.now();
  #onExhausted;
  constructor(onExhausted) {
    this.#onExhausted = onExhausted;
  }
  remains() {
    const now = performance2.now();
    this.#left = Math.min(ALLOWANCE_MS, this.#left + (now - this.#refilledAt) * REFILL_PER_MS);
    this.#refilledAt = now;
    return this.#left > FREE_MS;
  }
  /** Resolves to undefined if the reply fails or is late. */
  wait(reply) {
    const idleBefore = performance2.nodeTiming.idleTime;
    if (!this.remains()) {
      reply.catch(() => {
      });
      return Promise.resolve(void 0);
    }
    return new Promise((resolve3) => {
      let settled = false;
      const settle = (value, late = false) => {
        if (settled) return;
        settled = true;
        clearTimeout(timer);
        const waited = performance2.nodeTiming.idleTime - idleBefore;
        this.#left = late ? 0 : this.#left - Math.max(0, waited - FREE_MS);
        if (this.#left <= FREE_MS) this.#onExhausted();
        resolve3(value);
      };
      const timer = setTimeout(() => setImmediate(settle, void 0, true), this.#left + FREE_MS);
      reply.then(settle, () => settle(void 0));
    });
  }
};

// plugin/bridge/shared/session.ts
var MESSAGE_UNITS = 64 << 10;
var GuardedSession = class {
  engine;
  id;
  turn;
  constructor(engine, id) {
    this.engine = engine;
    this.id = id;
    this.turn = this.#newTurn();
  }
  /** Reports a message from anyone but the model. */
  receive(source, text, subagent) {
    if (source === "user") this.turn.held = void 0;
    const message = { session: this.id, source, text: bothEnds(text, MESSAGE_UNITS), subagent };
    this.engine.connection?.notify("session/message", message);
  }
  endTurn(reason) {
    this.turn = this.#newTurn();
    this.engine.connection?.notify("turn/end", { session: this.id, reason });
  }
  confirm({ id, memo, receipt }, excerpt) {
    if (memo) this.engine.remember(this.id, memo);
    if (id) this.engine.confirm({ session: this.id, remedy: id, receipt, ...excerpt });
  }
  log({ log }) {
    if (log) say(log);
  }
  /** The latest rung changed nothing. */
  noEffect() {
    this.engine.connection?.notify("remedy/noEffect", { session: this.id });
  }
  /** A call that was cut in the stream must not run, whatever has become of the engine. Answers once. */
  refusalOfStopped(callId) {
    const { stoppedCall } = this.turn;
    if (stoppedCall?.id !== callId) return void 0;
    this.turn.stoppedCall = void 0;
    return stoppedCall.refusal;
  }
  /** Describes a call that starts now. Arguments that did not parse are a string. */
  call(name, args) {
    const text = typeof args === "string" ? args : JSON.stringify(args ?? {});
    return { session: this.id, name: name.slice(0, 200), arguments: bounded(text), started: Date.now() };
  }
  /** Returns a remedy, already confirmed, only if the call is to be refused. */
  async beforeCall(call) {
    const asked = this.engine.connectionFor("tools/pre-execute")?.request("tool/before", call);
    const remedy = asked && (await this.turn.waits.wait(asked))?.remedy;
    return remedy?.refusal ? this.#adopt(remedy) : void 0;
  }
  /** Returns a remedy, already confirmed, whose notice goes with the result. A refused call is not reported. */
  async afterCall(call, result) {
    const ran = { ...call, ...result, content: bounded(result.content), ended: Date.now() };
    const asked = this.engine.connectionFor("tools/post-execute")?.request("tool/after", ran);
    return asked && this.#adopt((await this.turn.waits.wait(asked))?.remedy);
  }
  #adopt(proposed) {
    const remedy = sound(proposed);
    if (remedy) this.confirm(remedy);
    if (remedy) this.log(remedy);
    return remedy;
  }
  #newTurn() {
    return { waits: new WaitBudget(() => this.engine.reportSlow()) };
  }
};

// plugin/bridge/pi/session.ts
var Session = class extends GuardedSession {
  pi;
  ctx;
  shape = shapeOf((message) => this.#senders.get(textOf(message)) ?? "user");
  cleaning = new Cleaning(this, this.shape);
  turnNumber = 0;
  step = 0;
  /** The user has typed a message into the running turn, and pi has yet to deliver it. */
  steered = false;
  /** Of the latest reply. */
  stopReason;
  /** By text: who wrote each custom message of the context. */
  #senders = /* @__PURE__ */ new Map();
  constructor(engine, pi, ctx) {
    super(engine, ctx.sessionManager.getSessionId());
    this.pi = pi;
    this.ctx = ctx;
  }
  get headless() {
    return this.ctx.mode === "print" || this.ctx.mode === "json";
  }
  readSenders(messages) {
    const custom = messages.filter(({ role }) => role === "custom");
    this.#senders = new Map(custom.map((message) => [textOf(message), sourceOf(message)]));
  }
  follow(message) {
    if (message.role === "assistant") this.stopReason = message.stopReason;
    else if (message.role === "custom") this.receive(sourceOf(message), textOf(message));
    else if (message.role === "user") {
      if (this.step > 0 && !this.steered) this.endTurn("completed");
      this.steered = false;
      this.receive("user", textOf(message));
    }
  }
  endTurn(reason) {
    this.turnNumber++;
    this.step = 0;
    super.endTurn(reason);
  }
  /** In the terminal a notice, a refusal and an ending each show by themselves. */
  log(remedy) {
    if (this.ctx.mode !== "tui" || !(remedy.notice || remedy.refusal || remedy.rewrite)) super.log(remedy);
  }
  /**
   * After calls the turn goes on by itself, and the notice follows their results. Otherwise it is steered in, which
   * puts it before any queued message; but a message that the user steered in takes its place.
   */
  carryOut({ notice, failRun }, afterCalls, reasoning) {
    if (failRun && this.headless) process.exitCode = 1;
    if (!notice || !afterCalls && this.steered && this.ctx.hasPendingMessages()) return;
    const content = noticeTexts(notice, reasoning).map((text) => ({ type: "text", text }));
    const details = { id: notice.id, summary: notice.summary };
    this.pi.sendMessage({ customType: NOTICE, content, details, display: true }, { triggerTurn: !afterCalls });
  }
};

// plugin/bridge/pi/stream.ts
import { createAssistantMessageEventStream } from "@earendil-works/pi-ai";

// plugin/bridge/shared/reply.ts
var EXCERPT_LENGTH = 1e3;
var Reply = class {
  blocks = /* @__PURE__ */ new Map();
  /** The block of the latest delta, while nothing else has followed. */
  current;
  /** A block has begun that the bridge would not know how to close. */
  opaque = false;
  /** Finds or begins a block. */
  block(index, where, callId, tool) {
    let block = this.current?.block === index ? this.current : this.blocks.get(index);
    if (!block) {
      block = { block: index, where, text: "", unsent: "", tool, callId, whole: false, stored: false, edit: void 0 };
      this.blocks.set(index, block);
    }
    block.callId ||= callId;
    block.tool ||= tool;
    return block;
  }
  end(block, text = block.text) {
    this.current = void 0;
    if (block.whole) return;
    if (!block.text) block.unsent = text;
    block.text = text;
    block.whole = true;
  }
  blocksOf(where) {
    return [...this.blocks.values()].filter((block) => block.where === where);
  }
  get calls() {
    return this.blocksOf("arguments");
  }
  textOf(where) {
    return this.blocksOf(where).map(({ text }) => text).join("\n\n");
  }
  /** A call is run entire or not at all, so every call but a refused one must be whole. */
  canRewrite({ cut, refusal }) {
    const { calls } = this;
    const refused = refusal ? calls.pop() : void 0;
    if (refusal && (!refused?.callId || !refused.tool || refused.stored)) return false;
    const target = cut && this.blocks.get(cut.block);
    if (cut && (!target || target.stored || refused && target !== refused)) return false;
    return !this.opaque && calls.every(({ whole, text }) => whole || isJson(text));
  }
  excerpt({ block, keep }) {
    const text = this.blocks.get(block)?.text ?? "";
    const point = offsetAfter(text, keep);
    const before = text.slice(Math.max(0, point - EXCERPT_LENGTH), point);
    return { before, after: text.slice(point, point + EXCERPT_LENGTH) };
  }
  /** Changes the blocks in place. Afterwards the reply has a call or an answer, and no reasoning is blank. */
  rewrite({ cut, refusal, rewrite = {} }) {
    const target = cut && this.blocks.get(cut.block);
    if (target) change(target, target.text.slice(0, offsetAfter(target.text, cut.keep)) + (rewrite.closing ?? ""));
    const refused = refusal && this.calls.at(-1);
    if (refused) change(refused, "{}");
    const open = [...this.blocks.values()].filter(({ stored }) => !stored);
    for (const block of open) {
      if (block.where === "reasoning" && !block.text.trim()) change(block, PLACEHOLDER);
      else change(block, block.where === "answer" && rewrite.answer ? "" : block.text.toWellFormed());
    }
    const isEmpty = this.calls.length === 0 && !this.textOf("answer").trim();
    const answer = rewrite.answer ?? (isEmpty ? PLACEHOLDER : void 0);
    if (answer) change(open.find(({ where }) => where === "answer") ?? this.add("answer"), answer);
  }
  /** Adds a block after the last, which holds only the placeholder. */
  add(where) {
    const block = this.block(Math.max(-1, ...this.blocks.keys()) + 1, where);
    return Object.assign(block, { text: PLACEHOLDER, edit: "added" });
  }
};
function change(block, text) {
  if (text !== block.text) block.edit ??= "changed";
  block.text = text;
}
function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
function offsetAfter(text, codePoints) {
  let at = 0;
  for (let n = 0; n < codePoints && at < text.length; n++) at += (text.codePointAt(at) ?? 0) > 65535 ? 2 : 1;
  return at;
}

// plugin/bridge/shared/watch.ts
var MAX_UNJUDGED = 256;
var SILENCE_MS = 1e3;
var lastStreamId = 0;
function passOn(error) {
  reportFault("guarding a stream", error);
  return void 0;
}
var Watch = class {
  reply = new Reply();
  #session;
  #step;
  #turn;
  /** Proposed for the text so far, and applied only if the model is still writing it. */
  #proposals = [];
  #feed;
  #wanted = true;
  #ended = false;
  #applied;
  #silence;
  #onSilence;
  constructor(session, step) {
    this.#session = session;
    this.#step = step;
    this.#turn = session.turn;
  }
  /** Says how to make the request, unless the engine is down or late. A remedy takes the request's place. */
  async open() {
    const opening = this.#join(false);
    const opened = opening && await this.#turn.waits.wait(opening);
    if (opened) return { ...opened, remedy: this.#apply(opened.remedy) };
    void opening?.then((late) => {
      if (late?.cleanLoops || late?.cleanNotices || late?.thinkingOff || late?.model) this.#session.noEffect();
    });
    return void 0;
  }
  /** Lets the rest of the stream pass. */
  abandon() {
    this.#wanted = false;
    this.#proposals = [];
  }
  /** While this holds, `reply` must be given every block. */
  get watching() {
    return (this.#wanted || this.#turn.held !== void 0) && !this.reply.opaque;
  }
  /** Resolves to the provider's next chunk, or to undefined if a proposal should wait for it no longer. */
  orSilence(reading) {
    return new Promise((resolve3, reject) => {
      this.#onSilence = resolve3;
      reading.then(resolve3, reject);
    });
  }
  /**
   * Takes a delta before the agent does, and returns a wait if too much text would otherwise pass unjudged.
   * This runs for every few characters, so it usually makes no promise and no request.
   */
  take(block, text) {
    this.reply.current = block;
    if (block.whole) return void 0;
    block.text += text;
    if (!this.#wanted) return void 0;
    block.unsent += text;
    if (!this.#feed?.connection.alive) void this.#join(true);
    else this.#feed.unjudged += text.length;
    const feed = this.#feed;
    if (!feed) return void 0;
    const { batcher } = this.#session.engine;
    batcher.sendSoon(feed);
    if (feed.unjudged <= MAX_UNJUDGED || !this.#turn.waits.remains()) return void 0;
    return this.#turn.waits.wait(batcher.sendNow(feed));
  }
  /** Applies the proposal for the block that is being written, after a chunk or a silence. A flood of calls has no one block. */
  interrupt() {
    const { current } = this.reply;
    if (this.#proposals.length === 0 || this.#ended || !current || current.whole) return void 0;
    const remedy = this.#proposals.find(
      ({ cut }) => cut ? cut.block === current.block : current.where === "arguments"
    );
    this.#proposals = this.#proposals.filter((other) => other !== remedy);
    return this.#apply(remedy);
  }
  /** `finish` is `stop`, `tool-calls`, `max-tokens`, `error` or `aborted`. */
  async finish(finish, failure) {
    const judged = this.#wanted && !this.reply.opaque;
    if (judged && !this.#ended && !this.#feed?.connection.alive) void this.#join(true);
    const feed = this.#leaveFeed();
    if (feed && judged) void this.#session.engine.batcher.sendNow(feed);
    const end = judged ? { finish, failure: failure?.slice(0, 1e3) } : {};
    const asked = feed?.connection.request("step/end", { stream: feed.id, ...end });
    const verdict = asked && await this.#turn.waits.wait(asked);
    const applied = this.#apply(verdict?.remedy);
    if (applied || this.reply.calls.length > 0 || finish !== "stop" && finish !== "max-tokens") return applied;
    const { held } = this.#turn;
    this.#turn.held = void 0;
    return held && !(verdict && judged && !verdict.remedy) ? this.#putFirst(held) : void 0;
  }
  close() {
    clearTimeout(this.#silence);
    const feed = this.#leaveFeed();
    feed?.connection.request("step/end", { stream: feed.id }).catch(() => {
    });
    if (this.#applied) this.#session.log(this.#applied);
  }
  #putFirst(held) {
    const said = this.reply.textOf("answer");
    if (said.includes(held.trim())) return void 0;
    const answer = isBlank(said) ? held : held + (/\s$/.test(held) ? "" : "\n\n") + said;
    return this.#apply({ id: 0, rewrite: { answer, keepFinish: true } });
  }
  /** Returns the feed once, to whichever of `finish` and `close` comes first. */
  #leaveFeed() {
    const feed = this.#ended ? void 0 : this.#feed;
    this.#ended = true;
    if (feed) this.#session.engine.batcher.forget(feed);
    return feed;
  }
  /** Opens the stream with the running engine. One that has restarted is sent the reply again from its start. */
  #join(rejoined) {
    const { engine, id: session } = this.#session;
    const connection = engine.connectionFor("llm/stream");
    const sources = this.reply.blocks;
    const feed = connection && { id: ++lastStreamId, connection, sources, unjudged: 0, propose: this.#propose };
    this.#feed = feed;
    this.#proposals = [];
    if (!feed) return void 0;
    for (const block of sources.values()) {
      block.unsent = block.text;
      feed.unjudged += block.text.length;
    }
    const start = { ...this.#step.facts, stream: feed.id, session, held: this.#turn.held, rejoined };
    return feed.connection.request("step/open", start).then(
      (opened) => {
        this.#wanted &&= opened.watch;
        const unread = opened.watch && safely("reading the history", () => this.#step.unread(opened.readUpTo));
        if (unread) feed.connection.notify("history/read", { session, ...unread });
        return opened;
      },
      (error) => {
        if (feed.connection.alive) {
          this.#wanted = false;
          passOn(error);
        }
        return void 0;
      }
    );
  }
  #propose = (remedy) => {
    this.#proposals.push(remedy);
    if (this.#ended) return;
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#onSilence?.(), SILENCE_MS);
  };
  #apply(proposed) {
    const { reply } = this;
    const remedy = sound(proposed);
    const stopped = this.#step.signal?.aborted === true || this.#session.engine.stopped;
    if (!remedy || stopped || remedy.rewrite && !reply.canRewrite(remedy)) return void 0;
    this.#session.confirm(remedy, remedy.cut && reply.excerpt(remedy.cut));
    if (remedy.rewrite) reply.rewrite(remedy);
    if (remedy.hold || remedy.rewrite?.answer) this.#turn.held = remedy.hold;
    const lastCall = reply.calls.at(-1)?.callId;
    if (remedy.refusal && lastCall) this.#turn.stoppedCall = { id: lastCall, refusal: remedy.refusal };
    if (remedy.log) this.#applied = remedy;
    return remedy;
  }
};

// plugin/bridge/shared/thinking.ts
function offSaysNothing({ api, compat, thinkingLevelMap }) {
  return api === "openai-completions" && (compat?.thinkingFormat ?? "openai") === "openai" && !thinkingLevelMap?.off;
}

// plugin/bridge/pi/route.ts
function factsOf(session, { model, options }) {
  const { id, provider, name, api, thinkingLevelMap } = model;
  const hasSwitch = thinkingLevelMap?.off !== null && !offSaysNothing(model);
  return {
    title: session.ctx.sessionManager.getSessionName()?.slice(0, 1e3),
    folder: session.ctx.cwd,
    model: { id: id.slice(0, 80), provider, name },
    turn: session.turnNumber + 1,
    step: ++session.step,
    tools: session.pi.getActiveTools(),
    host: {
      headless: session.headless,
      dropsReasoning: dropsReasoning(api),
      // A gateway on chat completions may stand before any model.
      mayDemandSignature: provider !== "deepseek",
      canEditHistory: !signsHistory(provider, id, api),
      canTurnThinkingOff: hasSwitch && options.reasoning !== void 0
    }
  };
}
function send2(session, request, opened) {
  const { model, context, options, stream } = request;
  const sent = context.messages.filter(hasNotFailed);
  const messages = session.cleaning.applyTo(sent);
  const detour = opened?.thinkingOff || opened?.model;
  if (messages === sent && !detour) return stream(model, context, options);
  return (async function* () {
    const changed = { ...context, messages };
    const events = opened?.model ? onFallback(session, opened.model, { ...request, context: changed }) : stream(model, changed, opened?.thinkingOff ? { ...options, reasoning: void 0 } : options);
    let begun = false;
    for await (const event of events) {
      if (!begun && event.type === "error" && event.reason === "error") break;
      begun = true;
      yield event;
    }
    if (begun) return;
    say("the changed request failed, so it is sent as pi built it.");
    session.noEffect();
    for await (const event of stream(model, context, options)) {
      if (event.type === "start" && !detour) session.cleaning.forget();
      yield event;
    }
  })();
}
function onFallback({ ctx }, name, { model, context, options }) {
  const models = ctx.modelRegistry.getAvailable();
  const fallback = models.find(({ provider, id }) => `${provider}/${id}` === name) ?? models.find(({ provider, id }) => provider === model.provider && id === name);
  const withoutKey = { ...options, apiKey: void 0, headers: void 0, env: void 0, maxTokens: void 0 };
  return fallback ? ctx.modelRegistry.streamSimple(fallback, context, withoutKey) : [];
}

// plugin/bridge/pi/stream.ts
var FINISHES = { toolUse: "tool-calls", length: "max-tokens" };
function guardNextRequest(session) {
  const { model: chosen, modelRegistry } = session.ctx;
  const models = chosen && chosen.api !== "pi-virtual" ? [chosen] : modelRegistry.getAvailable();
  let state = "waiting";
  const undo = [];
  const release = (as) => {
    if (state === "waiting") state = as;
    for (const restore of undo.splice(0)) restore();
    return state === "taken";
  };
  for (const id of new Set(models.map(({ provider }) => provider))) {
    const provider = modelRegistry.getProvider(id);
    if (!provider) continue;
    const own = provider.streamSimple;
    const stream = own.bind(provider);
    const wrapped = (model, context, options) => {
      if (state !== "waiting" || options?.sessionId !== session.id) return stream(model, context, options);
      release("taken");
      const request = { model, context, options, stream };
      return safely("guarding a stream", () => guard(session, request)) ?? stream(model, context, options);
    };
    provider.streamSimple = wrapped;
    undo.push(() => {
      if (provider.streamSimple === wrapped) provider.streamSimple = own;
    });
  }
  return () => release("missed");
}
function guard(session, request) {
  const { model, context, options } = request;
  const { signal } = options;
  const out = createAssistantMessageEventStream();
  const unread = (readUpTo) => unreadHistory(session.shape, context.messages, readUpTo);
  const watch = new Watch(session, { facts: factsOf(session, request), unread, signal });
  const { reply } = watch;
  const hangUp = new AbortController();
  const fitted = (step) => asUsualStep(step, model, context.messages);
  let message = emptyMessage(model);
  function carryOut(remedy, finish2) {
    if (!remedy) return void 0;
    const hasCalls = reply.calls.length > 0;
    session.carryOut(remedy, hasCalls, reply.textOf("reasoning"));
    if (!remedy.rewrite) return void 0;
    const atLimit = finish2 === "length" && (hasCalls ? !remedy.refusal : remedy.rewrite.keepFinish);
    const reason = atLimit ? "length" : hasCalls ? "toolUse" : "stop";
    return { type: "done", reason, message: { ...fitted(rewritten(message, reply)), stopReason: reason } };
  }
  function take({ type, contentIndex, delta, partial }) {
    message = partial;
    const content = partial.content[contentIndex];
    if (!content || !watch.watching) return void 0;
    const where = WHERE[content.type];
    const callId = content.id && dropsReasoning(partial.api) ? callIdOf(content) : content.id;
    const block = where && reply.block(contentIndex, where, callId, content.name);
    if (!block) reply.opaque = true;
    else if (delta !== void 0) return watch.take(block, delta);
    else if (type.endsWith("_end"))
      reply.end(block, wordsIn(content) ?? (block.text || JSON.stringify(content.arguments)));
    else reply.current = void 0;
    return void 0;
  }
  async function finish(last, detour) {
    message = last.type === "done" ? last.message : last.error;
    if (last.type === "done")
      for (const contentIndex of message.content.keys()) take({ type: "text_end", contentIndex, partial: message });
    const remedy = await watch.finish(FINISHES[last.reason] ?? last.reason, message.errorMessage);
    return carryOut(remedy, last.reason) ?? (detour && last.type === "done" ? { ...last, message: fitted(message) } : last);
  }
  async function run() {
    const opened = await watch.open().catch(passOn);
    const ending = safely("ending a turn", () => carryOut(opened?.remedy));
    if (ending) return ending;
    await session.cleaning.update(context.messages, opened, signal).catch(passOn);
    const cuttable = { ...options, signal: AbortSignal.any(signal ? [signal, hangUp.signal] : [hangUp.signal]) };
    const events = safely("changing a request", () => send2(session, { ...request, options: cuttable }, opened)) ?? request.stream(model, context, cuttable);
    const upstream = events[Symbol.asyncIterator]();
    for (let reading = upstream.next(); ; ) {
      const next = await watch.orSilence(reading);
      const event = next?.done ? await resultOf(events) : next?.value;
      if (event?.type === "done" || event?.type === "error")
        return await finish(event, Boolean(opened?.thinkingOff || opened?.model)).catch(passOn) ?? event;
      try {
        if (event) {
          out.push(event);
          reading = upstream.next();
          const wait = take(event);
          if (wait) await wait;
        }
        const cut = carryOut(watch.interrupt());
        if (cut) hangUp.abort();
        if (cut) return cut;
      } catch (error) {
        watch.abandon();
        passOn(error);
      }
    }
  }
  const failed = (error) => {
    const reason = signal?.aborted ? "aborted" : "error";
    return { type: "error", reason, error: { ...message, stopReason: reason, errorMessage: messageOf(error) } };
  };
  void run().catch(failed).then((last) => {
    out.push(last);
    safely("closing a stream", () => watch.close());
  });
  return out;
}
async function resultOf(events) {
  const message = await events.result();
  const reason = message.stopReason ?? "stop";
  return hasNotFailed(message) ? { type: "done", reason, message } : { type: "error", reason, error: message };
}

// plugin/bridge/pi/terminal.ts
import { execFile as execFile2 } from "node:child_process";
import { writeSync } from "node:fs";
import { Text } from "@earendil-works/pi-tui";
var PROGRAMS = ["scan", "check", "schema"];
function noticeRow(notice, view, theme) {
  const summary = plain(notice.details?.summary ?? "").replace(/^(Repeat Guard:? |复读打断：)/, "");
  const row = theme.fg("warning", "[Repeat Guard] ") + theme.fg("muted", summary);
  return new Text(view.expanded ? `${row}
${theme.fg("dim", plain(textOf(notice)))}` : row, view.outputPad ?? 1, 0);
}
function plain(text) {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}
async function runCommand(session, at, input, ctx) {
  const words = [...input.matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g)].map(([word]) => word.replace(/(["'])(.*?)\1/g, "$2"));
  const { text, failed } = PROGRAMS.includes(words[0] ?? "") ? await runProgram(at, words, ctx.cwd).catch((error) => ({ text: Outage.from(error).message, failed: true })) : await answerCommand(session.engine, session.id, input);
  if (ctx.hasUI) return ctx.ui.notify(text, failed ? "warning" : "info");
  writeSync(ctx.mode === "print" ? 1 : 2, `${text}
`);
  if (failed) process.exitCode = 1;
}
async function runProgram(at, args, cwd) {
  const engine = await locateEngine(at);
  const options = { cwd, env: at.env, windowsHide: true, maxBuffer: 64 << 20 };
  return new Promise((resolve3) => {
    execFile2(
      engine,
      ["--agent", "pi", ...args],
      options,
      (error, stdout, stderr) => resolve3({ text: (stdout + stderr || (error?.message ?? "")).trimEnd(), failed: error !== null })
    ).stdin?.end();
  });
}

// plugin/bridge/pi/tools.ts
var Calls = class {
  #session;
  #running = /* @__PURE__ */ new Map();
  /** The refusals of calls that were cut in the stream. */
  #stopped = /* @__PURE__ */ new Map();
  constructor(session) {
    this.#session = session;
  }
  start({ toolCallId, toolName, args, parentToolCallId }) {
    const session = this.#session;
    const stopped = session.refusalOfStopped(toolCallId);
    if (stopped) this.#stopped.set(toolCallId, stopped);
    else if (!parentToolCallId && session.stopReason !== "length")
      this.#running.set(toolCallId, session.call(toolName, args));
  }
  async before({ toolCallId }) {
    const call = this.#running.get(toolCallId);
    const remedy = call && await this.#session.beforeCall(call);
    if (remedy) {
      this.#running.delete(toolCallId);
      this.#session.carryOut(remedy, true);
    }
    const reason = remedy?.refusal ?? this.#stopped.get(toolCallId);
    return reason ? { block: true, reason } : void 0;
  }
  async after({ toolCallId, result, isError }, stop) {
    const call = this.#running.get(toolCallId);
    this.#running.delete(toolCallId);
    if (!call || stop?.aborted) return;
    const content = (result.content ?? []).map((block) => block.text ?? JSON.stringify(block)).join("\n");
    const remedy = await this.#session.afterCall(call, { content, isError, concludesTurn: result.terminate });
    if (remedy) this.#session.carryOut(remedy, true);
  }
  /** A call that was cut has lost its arguments, and pi's complaint about that would mislead the model. */
  withRefusal(result) {
    const text = this.#stopped.get(result.toolCallId ?? "");
    this.#stopped.delete(result.toolCallId ?? "");
    return text ? { message: { ...result, content: [{ type: "text", text }] } } : void 0;
  }
};

// plugin/bridge/pi/index.ts
function pi_default(pi) {
  pi.on("session_start", async (_, ctx) => {
    try {
      const { hasUI, ui } = ctx;
      if (hasUI) sayThrough((line) => ui.notify(line, "warning"));
      if (typeof pi.sendMessage !== "function") throw new Error("this pi has no `sendMessage`");
      const at = places(import.meta.url, "pi", getAgentDir());
      const engine = new Engine(at, {});
      subscribe(new Session(engine, pi, ctx), at);
      await engine.start();
    } catch (error) {
      say(`could not load, so turns run unguarded: ${messageOf(error)}`);
    }
  });
  safely("drawing notices", () => pi.registerMessageRenderer(NOTICE, noticeRow));
}
function subscribe(session, at) {
  const { pi, engine } = session;
  const calls = new Calls(session);
  let wasGuarded;
  const heard = /* @__PURE__ */ new Set();
  function expect(...names) {
    for (const name of names) if (!heard.has(name)) reportFault(`following pi's ${name}`, "this pi does not send it");
  }
  function on(name, handler) {
    pi.on(name, async (event, ctx) => {
      heard.add(name);
      try {
        return await handler(event, ctx);
      } catch (error) {
        return reportFault(`following pi's ${name}`, error);
      }
    });
  }
  on("session_shutdown", () => {
    session.endTurn("disposed");
    return engine.stop();
  });
  on("input", ({ streamingBehavior }) => {
    session.steered ||= streamingBehavior === "steer";
  });
  on("context", ({ messages }) => {
    wasGuarded?.();
    session.readSenders(messages);
    wasGuarded = guardNextRequest(session);
  });
  on("message_end", ({ message }) => {
    if (message.role === "toolResult") {
      if (!message.isError) expect("tool_execution_start", "tool_call", "tool_execution_end");
      return calls.withRefusal(message);
    }
    const answered = message.role === "assistant" && hasNotFailed(message);
    if (answered && !wasGuarded?.()) reportFault("watching replies", "this pi does not show the guard its requests");
    return session.follow(message);
  });
  on("agent_settled", ({ aborted }) => {
    expect("message_end");
    wasGuarded?.();
    session.endTurn(aborted ? "aborted" : session.stopReason === "error" ? "error" : "completed");
  });
  on("tool_execution_start", (event) => calls.start(event));
  on("tool_call", (event) => calls.before(event));
  on("tool_execution_end", (event, ctx) => calls.after(event, ctx.signal));
  safely(
    "adding the command",
    () => pi.registerCommand(COMMAND.name, { ...COMMAND, handler: (input, ctx) => runCommand(session, at, input, ctx) })
  );
}
export {
  pi_default as default
};
