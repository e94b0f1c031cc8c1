function varargout = update(varargin)
    % UPDATE  The same as emuq.update.
    [varargout{1:nargout}] = emuq.update(varargin{:});
end
