function [result, sd, outside] = predict(em, x, varargin)
    % PREDICT  The same as emuq.predict, which has the help.
    if nargin == 2 && nargout < 3
        % The usual call goes straight to the gateway. Whatever that refuses is sorted out below.
        try
            [result, variance] = emuq_gateway('gp_predict', em.fields.bytes, x);
            sd = sqrt(variance);
            if nargout < 2
                result = struct('mean', result, 'sd', sd);
            end
            return
        catch
        end
    end
    given = varargin;
    if nargin > 1
        given = [{x}, given];
    end
    kinds = {'emulator', 'waves', 'posterior', 'abc', 'summary_map', 'state_space'};
    fields = emuq.internal.unpack('em', em, kinds);
    if strcmp(fields.kind, 'emulator')
        [result, sd, outside] = emuq.internal.prediction(em, given, nargout);
    elseif nargout > 1
        error('emuq:value', 'predict gives one result for anything but an emulator');
    else
        result = feval(['emuq.internal.' fields.kind '.prediction'], fields, given);
    end
end
